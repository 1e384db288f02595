package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// In these lists commas part the entries, since names have spaces.
const (
	inHome = `
		.ssh, .gnupg, .pki, .password-store, .1password, .op, .lpass, .electrum, .bitcoin, .ethereum,
		.aws, .azure, .kube, .oci, .boto, .s3cfg, .docker, .vault-token, .terraformrc, .fly/config.yml,
		.terraform.d/credentials.tfrc.json, .pulumi/credentials.json,
		.netrc, _netrc, .git-credentials, .pgpass, .my.cnf, .mylogin.cnf,
		.npmrc, .yarnrc, .yarnrc.yml, .pypirc, .gem/credentials, .cargo/credentials, .cargo/credentials.toml,
		.m2/settings.xml, .gradle/gradle.properties, .composer/auth.json, .cache/huggingface/token,
		.claude/.credentials.json, .codex/auth.json, .gemini/oauth_creds.json,
		.bash_history, .bash_sessions, .zsh_history, .zsh_sessions, .zhistory, .sh_history, .history,
		.python_history, .node_repl_history, .psql_history, .mysql_history, .sqlite_history,
		.mozilla, .thunderbird, .librewolf, .waterfox, .zen, .gnome2/keyrings, .var/app,
		snap/firefox, snap/chromium, snap/brave, snap/thunderbird, snap/bitwarden, snap/keepassxc`
	inConfig = `
		gcloud, gh, hub, glab-cli, doctl, rclone, op, sops, containers/auth.json, git/credentials,
		github-copilot, goose/secrets.yaml, pypoetry/auth.toml, composer/auth.json,
		google-chrome, google-chrome-beta, google-chrome-unstable, chromium, microsoft-edge, BraveSoftware,
		vivaldi, opera, mozilla, thunderbird, evolution, 1Password, Bitwarden, Bitwarden CLI, keepassxc,
		Signal, Slack, discord`
	inData = `
		keyrings, kwalletd, pki, gopass, fish/fish_history, atuin, uv/credentials,
		epiphany, evolution, geary, akonadi, local-mail`
	inLinux = `
		etc/shadow, etc/shadow-, etc/gshadow, etc/ssh, etc/ssl/private, etc/NetworkManager/system-connections`

	inMacLibrary = `
		Keychains, Cookies, HTTPStorages, Safari, Mail, Messages, Accounts, Thunderbird,
		Containers/com.apple.Safari, Containers/com.apple.mail, Containers/com.bitwarden.desktop,
		Group Containers/2BUA8C4S2C.com.1password, Group Containers/UBF8T346G9.Office`
	inMacSupport = `
		Google/Chrome, Google/Chrome Beta, Google/Chrome Canary, Chromium, Microsoft Edge, BraveSoftware, Vivaldi,
		Arc, com.operasoftware.Opera, Firefox, 1Password, Bitwarden, Bitwarden CLI, KeePassXC, Signal, Slack, discord`

	inRoaming = `
		Microsoft/Credentials, Microsoft/Protect, Microsoft/Crypto, Microsoft/Vault, Microsoft/SystemCertificates,
		Microsoft/Windows/PowerShell/PSReadLine, gnupg, gcloud, GitHub CLI, rclone, NuGet/NuGet.Config,
		postgresql/pgpass.conf, terraform.d, Block/goose/config/secrets.yaml,
		Mozilla, Thunderbird, Opera Software, Bitwarden, Bitwarden CLI, KeePass, KeePassXC, Signal, Slack, discord`
	inLocal = `
		Microsoft/Credentials, Microsoft/Vault, Microsoft/Edge/User Data, Microsoft/Outlook, Microsoft/Olk,
		Google/Chrome/User Data, Chromium/User Data, BraveSoftware, Vivaldi/User Data, 1Password`
)

// Secrets lists the places of keys, keychains, browser and mail profiles, shell histories,
// credentials and password managers, as absolute paths that need not exist.
func Secrets() []string {
	home, _ := os.UserHomeDir() // without one, the account's own is still covered
	return secretsOf(homes([]string{"HOME=" + home})...)
}

func secretsOf(homes ...string) []string {
	var found []string
	add := func(list string, folder ...string) {
		for name := range strings.SplitSeq(list, ",") {
			if path := filepath.Join(filepath.Join(folder...), strings.TrimSpace(name)); filepath.IsAbs(path) {
				found = append(found, path)
			}
		}
	}
	for _, home := range homes {
		add(inHome, home)
		add(inConfig, home, ".config")
		add(inData, home, ".local/share")
		switch runtime.GOOS {
		case "darwin":
			add(inMacLibrary, home, "Library")
			add(inMacSupport, home, "Library/Application Support")
		case "windows":
			add(inRoaming, cmp.Or(os.Getenv("APPDATA"), filepath.Join(home, "AppData/Roaming")))
			add(inLocal, cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData/Local")))
		}
	}
	add(inConfig, os.Getenv("XDG_CONFIG_HOME"))
	add(inData, os.Getenv("XDG_DATA_HOME"))
	switch runtime.GOOS {
	case "linux":
		add(inLinux, "/")
	case "darwin":
		add("Keychains", "/Library")
	}
	for _, name := range []string{"GNUPGHOME", "PASSWORD_STORE_DIR", "HISTFILE", "AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS"} {
		add(".", os.Getenv(name))
	}
	slices.Sort(found)
	return slices.Compact(found)
}
