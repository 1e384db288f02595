package computer

import (
	"context"
	"strings"

	"gander/backend/platform/desktop"
	"gander/backend/platform/powershell"
)

const scriptLanguage = "Windows PowerShell"

func powerShell(ctx context.Context, script string, variables ...string) (string, error) {
	args := append([]string{"-STA"}, powershell.OwnArgs("$ErrorActionPreference = 'Stop'; "+script)...)
	return run(ctx, variables, "", powershell.Program, args...)
}

// captureScript asks for real pixels first, or a scaled screen would be cut off.
const captureScript = `Add-Type -Name Dpi -Namespace Gander -MemberDefinition $env:GANDER_DPI; ` +
	`[void][Gander.Dpi]::SetProcessDPIAware();` +
	`Add-Type -AssemblyName System.Windows.Forms, System.Drawing; ` +
	`$s = [Windows.Forms.SystemInformation]::VirtualScreen;` +
	`$b = New-Object Drawing.Bitmap $s.Width, $s.Height; ` +
	`[Drawing.Graphics]::FromImage($b).CopyFromScreen($s.Left, $s.Top, 0, 0, $b.Size);` +
	`$b.Save($env:GANDER_FILE, [Drawing.Imaging.ImageFormat]::Png)`

func capture(ctx context.Context, path string) error {
	const declaration = `[DllImport("user32.dll")] public static extern bool SetProcessDPIAware();`
	_, err := powerShell(ctx, captureScript, "GANDER_FILE="+path, "GANDER_DPI="+declaration)
	return err
}

func installedApps(ctx context.Context) (apps []app, _ error) {
	listed, err := powerShell(ctx, "Get-StartApps | ForEach-Object { $_.Name + [char]9 + $_.AppID }")
	for line := range strings.Lines(listed) {
		if name, id, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			apps = append(apps, app{name: name, target: `shell:AppsFolder\` + id})
		}
	}
	return apps, err
}

// launch does not go through Explorer, which reports a failure even when it has opened the app.
func launch(target string) error {
	return desktop.Launch("rundll32.exe", "url.dll,FileProtocolHandler", target)
}

func automate(ctx context.Context, script string) (string, error) {
	return powerShell(ctx, "Invoke-Expression $env:GANDER_SCRIPT", "GANDER_SCRIPT="+script)
}
