package autorun

// In these lists commas separate the entries, since names have spaces. A folder stands for all that is in it.
const (
	startInHome = `
		.profile, .bashrc, .bashrc.d, .bash_profile, .bash_login, .bash_logout, .bash_aliases, .bash_completion, .inputrc,
		.zshrc, .zshrc.d, .zshenv, .zprofile, .zlogin, .zlogout, .oh-my-zsh/custom, .oh-my-zsh/oh-my-zsh.sh, .p10k.zsh, .fzf.bash, .fzf.zsh,
		.kshrc, .mkshrc, .cshrc, .tcshrc, .login, .logout, .xonshrc, .aliases, .cargo/env, .nvm/nvm.sh, .tmux.conf, .screenrc,
		.xprofile, .xinitrc, .xsession, .xsessionrc, .pam_environment, .forward, .procmailrc`
	startInConfig = `
		autostart, autostart-scripts, systemd, environment.d, containers/systemd, plasma-workspace/env, plasma-workspace/shutdown,
		fish/config.fish, fish/conf.d, fish/functions, fish/completions, zsh, nushell/config.nu, nushell/env.nu, nushell/autoload,
		powershell, direnv, tmux, starship.toml, i3/config, sway/config, hypr, openbox/autostart`
	startInData = `systemd, dbus-1/services, applications, bash-completion, gnome-shell/extensions`
	startInMac  = `Library/LaunchAgents, Library/Application Support/iTerm2/Scripts, Library/Application Support/nushell, .hammerspoon`
	// startInZsh is for the folder that ZDOTDIR names.
	startInZsh       = `.zshrc, .zshenv, .zprofile, .zlogin, .zlogout`
	startInRoaming   = `Microsoft/Windows/Start Menu/Programs/Startup, nushell/config.nu, nushell/env.nu`
	startInDocuments = `WindowsPowerShell, PowerShell`
	startInSystem    = `
		/etc/profile, /etc/profile.d, /etc/bash.bashrc, /etc/zshrc, /etc/crontab, /etc/cron.d, /etc/xdg/autostart, /etc/systemd,
		/var/spool/cron, /Library/LaunchAgents, /Library/LaunchDaemons`

	gitInHome   = `.gitconfig, .git-templates, .hgrc`
	gitInConfig = `git/config, git/hooks`

	appsInHome = `
		.vimrc, .gvimrc, .vim/vimrc, .vim/plugin, .vim/autoload, .vim/pack, _vimrc, .emacs, .emacs.el, .emacs.d/init.el, .emacs.d/early-init.el,
		.vscode/extensions, .cursor/extensions, .claude/plugins, .gemini/extensions, .pi/agent/extensions, .pi/agent/settings.json,
		.Rprofile, .ipython/profile_default/startup, .pythonrc, .pythonrc.py, .irbrc, .gdbinit, .lldbinit, .wezterm.lua, .mailcap,
		.curlrc, .wgetrc, .cargo/config.toml, .gradle/init.d, .gradle/init.gradle`
	appsInConfig = `
		nvim, emacs/init.el, opencode/plugin, opencode/plugins, goose/settings.json, kitty, wezterm, alacritty, mimeapps.list, pip/pip.conf`
	appsInData = `nautilus/scripts, nautilus-python, kio/servicemenus, nvim/site`
	// appsInSettings is for each system's own folder for the settings of apps.
	appsInSettings = `
		Code/User/settings.json, Code/User/tasks.json, Code/User/keybindings.json, Cursor/User/settings.json, Cursor/User/tasks.json,
		VSCodium/User/settings.json, Windsurf/User/settings.json, sublime-text/Packages, Sublime Text/Packages, libreoffice/4/user/basic`
	appsInMac     = `Library/Services, Library/Scripts, Library/Workflows, Library/Application Scripts, Library/QuickLook`
	appsInRoaming = `Microsoft/Word/STARTUP, Microsoft/Excel/XLSTART, Microsoft/AddIns, Microsoft/Templates/Normal.dotm, Microsoft/Windows/SendTo`

	programsInHome = `bin, .bin, .local/bin, .cargo/bin, go/bin, .deno/bin, .bun/bin, .npm-global/bin, scoop/shims`

	// The next two lists apply in every folder, and are in lower case. git.go has the rules for what is inside ".git".
	gitAnywhere  = `.githooks, .husky, .pre-commit-config.yaml, lefthook.yml, .lefthook.yml, .hg/hgrc`
	appsAnywhere = `
		.vscode/tasks.json, .vscode/launch.json, .vscode/settings.json, .vscode/mcp.json, .zed/tasks.json, .zed/settings.json,
		.idea/runconfigurations, .idea/startup.xml, .idea/watchertasks.xml, .devcontainer/devcontainer.json, .devcontainer.json,
		.envrc, .exrc, .nvim.lua, .dir-locals.el, .mcp.json, .agents/plugins, .github/hooks,
		.claude/settings.json, .claude/settings.local.json, .claude/hooks, .cursor/mcp.json, .cursor/hooks.json, .cursor/hooks,
		.gemini/settings.json, .qwen/settings.json, .codex/config.toml, .codex/hooks.json, .kiro/hooks, .kiro/settings/mcp.json,
		.windsurf/hooks.json, .roo/mcp.json, .clinerules/hooks, .opencode/plugin, .opencode/plugins, opencode.json, opencode.jsonc,
		.pi/extensions, .pi/settings.json`
)
