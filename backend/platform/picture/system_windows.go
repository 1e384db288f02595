package picture

import (
	"context"
	"image"
	"os"
	"path/filepath"

	"gander/backend/platform/powershell"
	"gander/backend/platform/process"
)

const howToGetDecoder = `the user can install "HEIF Image Extensions" and "HEVC Video Extensions" from the Microsoft Store`

// decodeScript reaches the Windows Imaging Component through WPF, which every Windows has.
const decodeScript = `$ErrorActionPreference = 'Stop'
Add-Type -AssemblyName PresentationCore
$source = [IO.File]::OpenRead((Join-Path $PWD.ProviderPath '` + inputName + `'))
$frame = [Windows.Media.Imaging.BitmapDecoder]::Create($source, 'None', 'OnLoad').Frames[0]
$pixels = [Windows.Media.Imaging.FormatConvertedBitmap]::new($frame, [Windows.Media.PixelFormats]::Bgr24, $null, 0)
$encoder = [Windows.Media.Imaging.JpegBitmapEncoder]::new()
$encoder.QualityLevel = 92
$encoder.Frames.Add([Windows.Media.Imaging.BitmapFrame]::Create($pixels))
$target = [IO.File]::Create((Join-Path $PWD.ProviderPath '` + outputName + `'))
$encoder.Save($target)
$target.Close()`

func runDecoder(ctx context.Context, folder string) (image.Image, error) {
	_, err := process.Output(ctx, folder, process.CleanEnv(), powershell.Program, powershell.OwnArgs(decodeScript)...)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(folder, outputName))
	if err != nil {
		return nil, err
	}
	// The codec for HEIF turns the pixels upright.
	return DecodeAsStored(data)
}
