package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// In these lists commas separate the entries, since names have spaces.
const (
	inHome = `
		.ssh, .gnupg, .pki, .password-store, .1password, .op, .lpass, .electrum, .bitcoin, .ethereum,
		.aws, .azure, .kube, .oci, .boto, .s3cfg, .docker, .vault-token, .terraformrc, .fly/config.yml,
		.terraform.d/credentials.tfrc.json, .pulumi/credentials.json,
		.netrc, _netrc, .git-credentials, .pgpass, .my.cnf, .mylogin.cnf,
		.npmrc, .yarnrc, .yarnrc.yml, .pypirc, .gem/credentials, .cargo/credentials, .cargo/credentials.toml,
		.m2/settings.xml, .gradle/gradle.properties, .composer/auth.json, .cache/huggingface/token,
		.cache/huggingface/stored_tokens, .huggingface/token, .kaggle, .databrickscfg, .dbt/profiles.yml, .snowflake, .snowsql/config,
		.aliyun, .bluemix, .mc/config.json, .passwd-s3fs, .gsutil, .rclone.conf, .cloudflared, .wrangler/config, .netlify/config.json,
		.supabase/access-token, .railway/config.json, .doppler, .ngrok2, .sentryclirc, .wakatime.cfg, .expo/state.json, .minikube,
		.nuget/NuGet/NuGet.Config, .bundle/config, .bunfig.toml, .subversion/auth, .pg_service.conf, .authinfo, .authinfo.gpg,
		.filezilla, .lftp, .ncftp, .gftp, .putty, .vnc, .remmina, .duck, .msmtprc, .mbsyncrc, .fetchmailrc, .offlineimaprc,
		.bash_history, .bash_sessions, .zsh_history, .zsh_sessions, .zhistory, .sh_history, .history,
		.python_history, .node_repl_history, .psql_history, .mysql_history, .sqlite_history,
		.mozilla, .thunderbird, .librewolf, .waterfox, .zen, .gnome2/keyrings, .var/app,
		snap/firefox, snap/chromium, snap/brave, snap/thunderbird, snap/bitwarden, snap/keepassxc`
	// Agents keep keys in their settings too: for their model, and in the environment of each extension.
	agentsInHome = `
		.claude.json, .claude.json.backup, .claude/.credentials.json, .claude/settings.json, .claude/settings.local.json,
		.claude/backups, .claude/shell-snapshots, .claude/ide, .claude-code-router/config.json, .mcp.json, .mcp-auth,
		.codex/auth.json, .codex/config.toml, .codex/.credentials.json, .codex/.env, .codex/shell_snapshots,
		.gemini/oauth_creds.json, .gemini/settings.json, .gemini/.env, .gemini/mcp-oauth-tokens.json, .gemini/antigravity/mcp_config.json,
		.qwen/oauth_creds.json, .qwen/settings.json, .qwen/.env, .cursor/mcp.json, .cursor/cli-config.json,
		.codeium/windsurf/mcp_config.json, .codeium/config.json, .copilot/config.json, .copilot/mcp-config.json,
		.kiro/settings/mcp.json, .cline/data, .continue/config.json, .continue/config.yaml, .continue/.env, .continue/mcpServers,
		.pi/agent/auth.json, .pi/agent/models.json, .factory/config.json, .factory/settings.json, .factory/mcp.json, .factory/auth.json,
		.aider.conf.yml, .aider/oauth-keys.env, .augment/session.json, .openhands/settings.json, .kimi/credentials, .kimi/config.toml,
		.openclaw/openclaw.json, .openclaw/credentials, .openclaw/.env, .lmstudio/mcp.json, .ollama/id_ed25519, .env`
	// The paths of inApps are in each system's own folder for the settings of apps.
	inApps = `
		Claude, Code/User/mcp.json, Code/User/globalStorage, Code/User/profiles,
		Code - Insiders/User/mcp.json, Code - Insiders/User/globalStorage, VSCodium/User/mcp.json, VSCodium/User/globalStorage,
		Cursor/User/globalStorage, Windsurf/User/globalStorage, Kiro/User/globalStorage, Trae/User/mcp.json, Zed/settings.json,
		io.datasette.llm/keys.json, doctl, ngrok, Cyberduck, Termius, Postman, Insomnia`
	inConfig = `
		opencode/opencode.json, opencode/opencode.jsonc, amp/settings.json, crush/crush.json, zed/settings.json, cursor/auth.json,
		goose/config.yaml, shell_gpt/.sgptrc, aichat/config.yaml, fabric/.env, filezilla, remmina, lftp,
		netlify, configstore, stripe, hcloud, scw, linode-cli, openstack, .wrangler/config, helm/repositories.yaml, helm/registry,
		gcloud, gh, hub, glab-cli, doctl, rclone, op, sops, containers/auth.json, git/credentials,
		github-copilot, goose/secrets.yaml, pypoetry/auth.toml, composer/auth.json,
		google-chrome, google-chrome-beta, google-chrome-unstable, chromium, microsoft-edge, BraveSoftware,
		vivaldi, opera, mozilla, thunderbird, evolution, 1Password, Bitwarden, Bitwarden CLI, keepassxc,
		Signal, Slack, discord`
	inData = `
		keyrings, kwalletd, pki, gopass, fish/fish_history, atuin, uv/credentials,
		opencode/auth.json, opencode/mcp-auth.json, amp/secrets.json, crush/crush.json, kiro-cli, amazon-q, com.vercel.cli,
		remmina, lftp, DBeaverData, epiphany, evolution, geary, akonadi, local-mail`
	inLinux = `
		etc/shadow, etc/shadow-, etc/gshadow, etc/ssh, etc/ssl/private, etc/NetworkManager/system-connections`

	inMacLibrary = `
		Preferences/netlify, Preferences/.wrangler/config, DBeaverData, Group Containers/G69SCX94XU.duck,
		Keychains, Cookies, HTTPStorages, Safari, Mail, Messages, Accounts, Thunderbird,
		Containers/com.apple.Safari, Containers/com.apple.mail, Containers/com.bitwarden.desktop,
		Group Containers/2BUA8C4S2C.com.1password, Group Containers/UBF8T346G9.Office`
	inMacSupport = `
		com.vercel.cli, kiro-cli, amazon-q, Transmit, sops, pypoetry/auth.toml,
		Google/Chrome, Google/Chrome Beta, Google/Chrome Canary, Chromium, Microsoft Edge, BraveSoftware, Vivaldi,
		Arc, com.operasoftware.Opera, Firefox, 1Password, Bitwarden, Bitwarden CLI, KeePassXC, Signal, Slack, discord`

	inRoaming = `
		Microsoft/Credentials, Microsoft/Protect, Microsoft/Crypto, Microsoft/Vault, Microsoft/SystemCertificates,
		Microsoft/Windows/PowerShell/PSReadLine, gnupg, gcloud, GitHub CLI, rclone, NuGet/NuGet.Config,
		postgresql/pgpass.conf, terraform.d, Block/goose/config/secrets.yaml, Block/goose/config/config.yaml,
		FileZilla, WinSCP.ini, Globalscape, GHISLER/wcx_ftp.ini, mRemoteNG, DBeaverData, Subversion/auth, netlify, hcloud, sops,
		com.vercel.cli, xdg.data/com.vercel.cli, xdg.config/.wrangler/config, pypoetry/auth.toml, Composer/auth.json, uv/credentials,
		Mozilla, Thunderbird, Opera Software, Bitwarden, Bitwarden CLI, KeePass, KeePassXC, Signal, Slack, discord`
	inLocal = `
		Microsoft/Credentials, Microsoft/Vault, Microsoft/Edge/User Data, Microsoft/Outlook, Microsoft/Olk,
		Google/Chrome/User Data, Chromium/User Data, BraveSoftware, Vivaldi/User Data, 1Password,
		Packages/Claude_pzs8sxrjxfjjc, Claude-Data, github-copilot, crush/crush.json, ngrok, Microsoft/TokenBroker, .IdentityService`
)

// placeVariables each name a file or a folder of keys.
const placeVariables = `GNUPGHOME PASSWORD_STORE_DIR HISTFILE AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS
	CLOUDSDK_CONFIG AZURE_CONFIG_DIR KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR RCLONE_CONFIG NETRC`

// Secrets lists the places of keys, keychains, browser and mail profiles, shell histories,
// password managers and other programs' credentials, as absolute paths that need not exist.
func Secrets() []string {
	// If HOME is not set, the account's own home folder is still covered.
	home, _ := os.UserHomeDir()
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
		add(agentsInHome, home)
		add(inConfig, home, ".config")
		add(inData, home, ".local/share")
		switch runtime.GOOS {
		case "linux":
			add(inApps, home, ".config")
		case "darwin":
			add(inApps, home, "Library/Application Support")
			add(inMacLibrary, home, "Library")
			add(inMacSupport, home, "Library/Application Support")
		case "windows":
			add(inRoaming+","+inApps, cmp.Or(os.Getenv("APPDATA"), filepath.Join(home, "AppData/Roaming")))
			add(inLocal, cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData/Local")))
		}
	}
	add(inConfig+","+inApps, os.Getenv("XDG_CONFIG_HOME"))
	add(inData, os.Getenv("XDG_DATA_HOME"))
	switch runtime.GOOS {
	case "linux":
		add(inLinux, "/")
	case "darwin":
		add("Keychains", "/Library")
	}
	add(".claude.json, .credentials.json, settings.json", os.Getenv("CLAUDE_CONFIG_DIR"))
	add("auth.json, config.toml", os.Getenv("CODEX_HOME"))
	add("auth.json, models.json", os.Getenv("PI_CODING_AGENT_DIR"))
	for name := range strings.FieldsSeq(placeVariables) {
		add(".", os.Getenv(name))
	}
	slices.Sort(found)
	return slices.Compact(found)
}
