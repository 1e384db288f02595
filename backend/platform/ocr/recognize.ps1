# This script prints the words that Windows finds in a picture, as JSON.
$ErrorActionPreference = 'Stop'
Add-Type -AssemblyName System.Runtime.WindowsRuntime
$null = [Windows.Media.Ocr.OcrEngine, Windows.Foundation, ContentType = WindowsRuntime]
$null = [Windows.Foundation.IAsyncOperation`1, Windows.Foundation, ContentType = WindowsRuntime]
$null = [Windows.Graphics.Imaging.SoftwareBitmap, Windows.Foundation, ContentType = WindowsRuntime]
$null = [Windows.Storage.StorageFile, Windows.Storage, ContentType = WindowsRuntime]
$null = [Windows.Storage.Streams.RandomAccessStream, Windows.Storage.Streams, ContentType = WindowsRuntime]

# PowerShell cannot wait for an operation of the Windows Runtime, so each is turned into a task.
$asTask = [WindowsRuntimeSystemExtensions].GetMethods() | Where-Object {
    $_.Name -eq 'AsTask' -and $_.GetParameters().Count -eq 1 -and
    $_.GetParameters()[0].ParameterType.Name -eq 'IAsyncOperation`1'
} | Select-Object -First 1
function Wait-Operation($operation, [Type]$type) {
    $asTask.MakeGenericMethod($type).Invoke($null, @($operation)).GetAwaiter().GetResult()
}

$engine = [Windows.Media.Ocr.OcrEngine]::TryCreateFromUserProfileLanguages()
foreach ($language in [Windows.Media.Ocr.OcrEngine]::AvailableRecognizerLanguages) {
    if ($null -eq $engine) { $engine = [Windows.Media.Ocr.OcrEngine]::TryCreateFromLanguage($language) }
}
$words = @()
if ($null -ne $engine) {
    $path = [IO.Path]::Combine($PWD.ProviderPath, $env:OCR_PICTURE)
    $file = Wait-Operation ([Windows.Storage.StorageFile]::GetFileFromPathAsync($path)) ([Windows.Storage.StorageFile])
    $stream = Wait-Operation ($file.OpenAsync('Read')) ([Windows.Storage.Streams.IRandomAccessStream])
    $opening = [Windows.Graphics.Imaging.BitmapDecoder]::CreateAsync($stream)
    $decoder = Wait-Operation $opening ([Windows.Graphics.Imaging.BitmapDecoder])
    $decoding = $decoder.GetSoftwareBitmapAsync('Bgra8', 'Premultiplied')
    $bitmap = Wait-Operation $decoding ([Windows.Graphics.Imaging.SoftwareBitmap])
    $result = Wait-Operation ($engine.RecognizeAsync($bitmap)) ([Windows.Media.Ocr.OcrResult])
    $words = @(foreach ($line in $result.Lines) {
        foreach ($word in $line.Words) {
            # This engine does not say how sure it is.
            $box = $word.BoundingRect
            @{ Text = $word.Text; Left = $box.X; Top = $box.Y; Width = $box.Width; Height = $box.Height; Confidence = 1 }
        }
    })
}
ConvertTo-Json -Compress -Depth 3 @{ HasEngine = ($null -ne $engine); Words = $words }
