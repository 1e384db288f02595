package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// cacheVariables each get a file or folder of their own name, in lower case, in the temp folder.
const cacheVariables = `XDG_CACHE_HOME npm_config_cache YARN_CACHE_FOLDER PIP_CACHE_DIR UV_CACHE_DIR
	GOCACHE GOMODCACHE MPLCONFIGDIR TMPPREFIX xcrun_db`

// sessionVariables lead to the desktop, and to the agents and servers of the user's session.
const sessionVariables = `DISPLAY WAYLAND_DISPLAY XAUTHORITY BROWSER XDG_RUNTIME_DIR
	SSH_AUTH_SOCK SSH_AGENT_PID GPG_AGENT_INFO DOCKER_HOST`

// confinedEnv returns env without the ways to the desktop and to the user's
// own proxy, and with the caches in the temp folder, since home is not writable.
func confinedEnv(env []string, temp string, layout *layout) []string {
	dropped := strings.Fields(sessionVariables)
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return slices.Contains(dropped, name) || strings.HasPrefix(name, "DBUS_") || strings.HasSuffix(name, "_PROXY")
	})
	for _, name := range []string{"TMPDIR", "TMP", "TEMP"} {
		env = append(env, name+"="+temp)
	}
	for name := range strings.FieldsSeq(cacheVariables) {
		env = append(env, name+"="+filepath.Join(temp, strings.ToLower(name)))
	}
	// Git gives up if it can see its settings but not read them.
	gitConfig := filepath.Join(envValue(env, "HOME"), ".gitconfig")
	if layout.access(gitConfig) == hidden && envValue(env, "GIT_CONFIG_GLOBAL") == "" {
		env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull)
	}
	return append(env,
		"GIT_PROXY_COMMAND="+filepath.Join(temp, connectName),
		`GIT_SSH_COMMAND=ssh -o 'ProxyCommand="$GIT_PROXY_COMMAND" %h %p'`)
}

// proxyEnv points programs at the proxy. They disagree on the letter case that they read.
func proxyEnv(port int) []string {
	env := []string{"NODE_USE_ENV_PROXY=1"}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"} {
		env = append(env, name+"=http://127.0.0.1:"+strconv.Itoa(port))
	}
	return env
}

// envValue returns a variable's last value in env, or "".
func envValue(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}
