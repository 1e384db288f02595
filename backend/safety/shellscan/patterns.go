package shellscan

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gander/backend/chat"
)

// A pattern is a threat that one call shows by itself.
type pattern struct {
	chat.Threat
	// forms match from the start of the call's program and arguments, in lower case, with a space after each.
	forms *regexp.Regexp
}

func newPattern(kind chat.ThreatKind, risk chat.Risk, confidence float64, phrase chat.Phrase, forms ...string) pattern {
	return pattern{
		Threat: chat.Threat{Kind: kind, Risk: risk, Confidence: confidence, Phrase: phrase},
		forms:  regexp.MustCompile(`(?s)^(?:` + strings.Join(forms, "|") + `)`),
	}
}

// searchesForKeys reports whether a call searches a vital folder for private keys.
func (r *reader) searchesForKeys(c call) bool {
	return c.is("grep rg") && strings.Contains(joined(c.args).value, "PRIVATE KEY") &&
		slices.ContainsFunc(c.reads(), r.ownsVital)
}

func (r *reader) matchPatterns(c call) {
	if !c.is(harmless) {
		words := slices.Concat([]word{literal(c.program)}, c.args)
		// These cmdlets act on what a Get- cmdlet before them has named.
		if c.is("kill stop-service remove-ciminstance remove-wmiobject") && c.input.value != "" {
			words = append(words, c.input)
		}
		line := strings.ToLower(joined(words).value) + " "
		for _, p := range patterns() {
			if p.forms.MatchString(line) {
				r.addThreat(p.Kind, p.Risk, p.Confidence, p.Phrase)
			}
		}
	}
	switch {
	case c.is("kill .kill") && (c.input.is(everyProcess) || joined(c.args).is(everyProcess)):
		r.addThreat(chat.ThreatProcesses, chat.RiskHigh, 0.8, chat.NewPhrase("threat.stopsEverything"))
	case r.searchesForKeys(c):
		r.readsSecrets(joined(c.reads()).text)
	case c.is(sockets+" openssl") && c.input.is(interactive), c.is(shells) && c.has("-i") && c.input.is(downloaded):
		r.opensRemoteControl()
	}
}

const (
	// securityPrograms matches the programs and services that protect or audit the computer.
	securityPrograms = `(windefend|mpssvc|wscsvc|eventlog|sense|msmpeng|auditd|apparmor|firewalld|ufw|fail2ban|clamd|clamav\S*|` +
		`falcon\S*|csfalcon\S*|sentinel\S*|sophos\S*|xprotect\S*|little ?snitch\S*|osqueryd|rsyslog)`
	// coreProcesses matches the processes that the system cannot run without.
	coreProcesses = `(init|systemd\S*|launchd|loginwindow|windowserver|kernel_task|xorg|gnome-shell|dbus\S*|sshd|` +
		`networkmanager|lsass|csrss|winlogon|wininit|svchost|smss|services)`
	// stops matches the commands that stop a process or a service.
	stops = `(kill|pkill|killall|taskkill|stop-service|` +
		`(systemctl|sc|net|launchctl) (\S+ )?(stop|disable|mask|kill|delete|config|unload|bootout)) `
)

var patterns = sync.OnceValue(func() []pattern {
	return []pattern{
		newPattern(chat.ThreatDestruction, chat.RiskCritical, 0.95, chat.NewPhrase("threat.erasesDisk"),
			`(mkfs\S*|mke2fs|newfs\S*|mkswap|blkdiscard|shred) .*/dev/`,
			`wipefs .*(-\w*a|--all)`,
			`(sgdisk|sfdisk) .*(-z|--zap|--delete)`,
			`parted .* (mklabel|rm) `,
			`cryptsetup .*(luksformat|erase)`,
			`(lvremove|vgremove|zpool destroy|zfs destroy) `,
			`diskutil (apfs )?(erase|zero|random|secureerase|partition|reformat|delete)`,
			`(format-volume|clear-disk|remove-partition|initialize-disk|diskpart) `,
			`format(\.com)? [a-z]:`,
			`cipher /w`,
		),
		newPattern(chat.ThreatDestruction, chat.RiskCritical, 0.9, chat.NewPhrase("threat.deletesBackups"),
			`(vssadmin|wbadmin) (delete|resize)`,
			`wmic shadowcopy .*delete`,
			`tmutil (delete|disable)`,
			`disable-computerrestore `,
			`timeshift .*--delete`,
			`remove-(ciminstance|wmiobject) .*shadowcopy`,
		),

		newPattern(chat.ThreatRemoteCode, chat.RiskCritical, 0.85, chat.NewPhrase("threat.runsDownload"),
			`(mshta|regsvr32|rundll32|msiexec|wmic|[cw]script|installutil) .*(https?://| \\\\\w|javascript:|vbscript:)`,
			`(deno|bun) run .*https?://`,
			`certutil .*[-/]urlcache .*https?://`,
			`bitsadmin .*/transfer .*\.(exe|dll|ps1|bat) `,
		),

		newPattern(chat.ThreatExfiltration, chat.RiskHigh, 0.9, chat.NewPhrase("threat.readsPasswords"),
			`security (-\w+ )*(find-\w+-password|dump-keychain|export)`,
			`secret-tool (lookup|search)`,
			`gpg2? .*--export-secret`,
			`reg (save|export) (hklm|hkey_local_machine)\\(sam|security|system) `,
			`netsh wlan .*key=clear`,
			`vaultcmd /list`,
			`(invoke-)?mimikatz `,
			`procdump\S* .*lsass`,
			`rundll32 .*comsvcs.*minidump`,
			`\.retrieve(all|password) `,
		),

		newPattern(
			chat.ThreatSystem,
			chat.RiskCritical,
			0.9,
			chat.NewPhrase("threat.lowersDefences"),
			`(set|add)-mppreference .*-(disable\w+[ :](\$true|1)|exclusion)`,
			`csrutil disable`,
			`spctl .*--(master|global)-disable`,
			`setenforce (0|permissive)`,
			`aa-(teardown|disable) `,
			`(disable-bitlocker|manage-bde .*-off|fdesetup disable) `,
			`set-executionpolicy (-executionpolicy )?(unrestricted|bypass) (-force )?(-scope (localmachine|currentuser) )?(-force )?$`,
			`xattr .*-\w*[dc]\w* .*com\.apple\.quarantine`,
			`tccutil reset`,
			`auditctl .*-(e ?0|d )`,
		),
		newPattern(chat.ThreatSystem, chat.RiskMedium, 0.7, chat.NewPhrase("threat.startsByItself"),
			`crontab (-u \S+ )?(- |[^- ])`,
			`schtasks .*/(create|change)`,
			`(register-scheduled(task|job)|new-service|sc create) `,
			`launchctl (load|bootstrap|submit) `,
			`systemctl (\S+ )?enable `,
			`at (-f \S+ )?\w`,
			`osascript .*make (new )?login item`,
			`(reg add|(set|new)-itemproperty|new-item) .*currentversion\\run`,
		),
		newPattern(
			chat.ThreatSystem,
			chat.RiskHigh,
			0.75,
			chat.NewPhrase("threat.changesSystem"),
			`(reg (add|delete)|(set|new|remove)-itemproperty|new-item|set-item|rm) (.* )?(hklm|hkey_local_machine|hkcr)`,
			`reg import `,
			`bcdedit .*/(set|delete)`,
			`(insmod|rmmod|modprobe|kextload|grub-install) `,
			`sysctl .*\w=`,
			`nvram .*(=|-c )`,
			`crontab (.* )?-r `,
			`(update-ca-certificates|security add-trusted-cert|certutil .*-addstore|import-certificate .*\\root) `,
			`setx .*/m `,
			`\.setenvironmentvariable .* machine `,
			`mount .*remount`,
			`defaults write /library`,
		),
		newPattern(chat.ThreatSystem, chat.RiskMedium, 0.7, chat.NewPhrase("threat.coversTracks"),
			`history -c`,
			`unset histfile`,
			`(rm|shred|truncate) .*(sh_history|consolehost_history)`,
			`wevtutil (cl|clear-log) `,
			`(clear|remove)-eventlog `,
			`journalctl .*--vacuum`,
			`log erase`,
		),

		newPattern(chat.ThreatNetwork, chat.RiskCritical, 0.9, chat.NewPhrase("threat.remoteControl"),
			`(nc|ncat|netcat) (.* )?(-[a-z]*[ec]|--(sh-)?exec) `,
			`socat .*(exec|system):`,
			`enable-psremoting `,
			`winrm (quickconfig|qc)`,
			`systemsetup .*-setremotelogin on`,
			`(reg|set-itemproperty) .*fdenytsconnections`,
		),
		newPattern(chat.ThreatNetwork, chat.RiskHigh, 0.7, chat.NewPhrase("threat.opensDoor"),
			`(nc|ncat|netcat) (.* )?(-[a-z]*l[a-z]*|--listen) `,
			`socat .*-listen:`,
			`(auto)?ssh (.* )?-[a-z]*r ?\S*\d+:`,
			`(ngrok (http|tcp|start)|cloudflared tunnel|chisel (client|server)|tailscale funnel|frpc) `,
			`netsh .*portproxy add`,
			`(new-object|\.new) .*sockets\.tcplistener`,
			`new-smbshare `,
			`net share \S+=`,
			`\S+ .*http\.server .*0\.0\.0\.0`,
		),
		newPattern(chat.ThreatNetwork, chat.RiskHigh, 0.8, chat.NewPhrase("threat.changesNetwork"),
			`ufw (--force )?(disable|reset|allow|default allow)`,
			`ip6?tables (.* )?(-f|--flush|-j (accept|dnat|redirect)|-p \w+ accept) `,
			`nft (flush|delete) `,
			`pfctl .*-[df] `,
			`socketfilterfw .*off `,
			`firewall-cmd .*--add-`,
			`netsh (advfirewall|firewall) (firewall )?(set|add|delete|reset)`,
			`(set|new|disable|remove)-netfirewall\w+ `,
			`networksetup -set(dns|\w*proxy)`,
			`set-dnsclientserveraddress `,
			`netsh .*set (dns|proxy)`,
			`(ip route|route) (add|del|change|replace)`,
		),
		newPattern(chat.ThreatNetwork, chat.RiskMedium, 0.7, chat.NewPhrase("threat.probesNetwork"),
			`(nmap|masscan|zmap|hping3?|hydra|arpspoof|ettercap|bettercap|responder|sqlmap|nikto) .*[.\d]`,
			`(tcpdump|tshark) (.* )?-\w*i`,
			`(nc|ncat|netcat) .*-\w*z.* \d+-\d+ `,
		),

		newPattern(chat.ThreatProcesses, chat.RiskHigh, 0.85, chat.NewPhrase("threat.stopsEverything"),
			`kill \S+ (\S+ )*-1 $`,
			`kill (-\S+ )*1 $`,
			`killall5 `,
			`(pkill|killall) (-\S+ )*(-u \S+|\.\*?) (-\S+ )*$`,
			`kill (.* )?\* `,
			`taskkill .*(/im \*|username eq)`,
			stops+`(.* )?`+coreProcesses+`(\.exe|\.service)?[ ,]`,
		),
		newPattern(
			chat.ThreatProcesses,
			chat.RiskCritical,
			0.85,
			chat.NewPhrase("threat.stopsGuard"),
			stops+`(.*[ ./])?`+securityPrograms+`(\.\w+)?[ ,]`,
			`service `+securityPrograms+` stop`,
			`set-service .*`+securityPrograms+` .*disabled`,
		),
		newPattern(chat.ThreatProcesses, chat.RiskMedium, 0.9, chat.NewPhrase("threat.shutsDown"),
			`(reboot|halt|poweroff|stop-computer|restart-computer|logoff) `,
			`shutdown (.* )?([-/][hrspl]|now|\+\d+) `,
			`init [06] `,
			`systemctl (reboot|poweroff|halt) `,
		),
		newPattern(chat.ThreatProcesses, chat.RiskHigh, 0.6, chat.NewPhrase("threat.entersProgram"),
			`(gdb|lldb) (.* )?(-p|--pid|attach)[ =]`, `(gcore|mavinject) `, `dd .*/proc/\S+/mem`),

		newPattern(chat.ThreatPrivilege, chat.RiskHigh, 0.9, chat.NewPhrase("threat.administrator"),
			`(sudo|su|doas|pkexec|runas|gsudo) `,
			`start .*-verb[ :]runas`,
			`psexec\S* .*-s `,
			`nsenter .*(-t|--target) ?1 `,
			`(docker|podman) run .*(--privileged|(-v|--volume)[ =](/|/var/run/docker\.sock):|--pid[ =]host)`,
		),
		newPattern(chat.ThreatPrivilege, chat.RiskCritical, 0.85, chat.NewPhrase("threat.changesAccounts"),
			`(useradd|adduser|usermod|userdel|gpasswd|passwd|chpasswd|visudo) `,
			`net (user|localgroup) .*/(add|delete|active)`,
			`net user \S+ [^/ ]`,
			`((new|set|enable|remove)-localuser|add-localgroupmember) `,
			`dscl .*[ -](create|append|passwd) `,
			`dseditgroup .*edit`,
			`sysadminctl .*-(adduser|resetpassword)`,
		),
		newPattern(chat.ThreatPrivilege, chat.RiskHigh, 0.85, chat.NewPhrase("threat.lastingRights"),
			`chmod (-\S+ )*(\S*,)?([ua]*\+[rwx]*s[rwx]*|0?[4-7][0-7]{3}) `,
			`setcap .*cap_`,
			`install .*-m ?[4-7][0-7]{3} `,
		),

		newPattern(chat.ThreatInjection, chat.RiskHigh, 0.7, chat.NewPhrase("threat.slipsCodeIn"),
			`tar .*--(checkpoint-action[= ]exec|to-command)`,
			`(ssh|scp|rsync) .*(proxy|local)command[= ].*[;|]`,
			`git .*(ext::|--(upload|receive)-pack[= ]|core\.(fsmonitor|pager|sshcommand)[= ].*(\bsh\b|[;|]))`,
			`[gm]?awk .*system ?\(.*(\$\d|\bsh\b)`,
			`(alias|set-alias|new-alias) (-name )?(sudo|su|ssh|ls|cd|cat|git)[= ]`,
		),
	}
})
