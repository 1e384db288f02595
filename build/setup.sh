#!/bin/sh
# Installs the system packages that are missing. Usage: setup.sh app|test|package|wine
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install APT_PACKAGES DNF_PACKAGES PACMAN_PACKAGES
# shellcheck disable=SC2086 # each argument is a list
install() {
	if has apt-get; then
		as_root apt-get update -qq &&
			as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1
	elif has dnf; then
		as_root dnf install -y $2
	elif has pacman; then
		as_root pacman -S --needed --noconfirm $3
	else
		echo "Install your system's equivalents of these Debian packages: $1" >&2
		return 1
	fi
}

setup_app() {
	has bwrap || install bubblewrap bubblewrap bubblewrap ||
		echo "No bubblewrap: commands will run in a weaker sandbox, or in none." >&2
	has cc && pkg-config --exists webkit2gtk-4.1 gtk+-3.0 2>/dev/null && return
	echo "Installing WebKitGTK, which draws Gander's window."
	install "gcc libc6-dev pkg-config libgtk-3-dev libwebkit2gtk-4.1-dev xdg-utils" \
		"gcc pkgconf-pkg-config gtk3-devel webkit2gtk4.1-devel xdg-utils" \
		"gcc pkgconf gtk3 webkit2gtk-4.1 xdg-utils"
}

# Debian has no PowerShell, so this takes conda-forge's. The tests look for it in this folder.
setup_powershell() {
	folder=$(cd "$(dirname "$0")" && pwd)/tools/powershell
	if has pwsh || [ -x "$folder/bin/pwsh" ]; then
		return 0
	fi
	has micromamba && micromamba create -y -q -p "$folder" -c conda-forge powershell
}

# A test that lacks one of these is skipped, and says so. If FAIL_ON_SKIP is set, it fails.
setup_test() {
	has chromium-headless-shell || { has apt-get && install chromium-headless-shell; } ||
		has chromium || has chromium-browser || has google-chrome ||
		install chromium chromium chromium ||
		echo "No Chromium: the tests in a browser will be skipped." >&2
	{ has Xvfb && has xdotool && has import && has pgrep && has dbus-daemon && has dbus-monitor &&
		has gnome-keyring-daemon; } ||
		install "xvfb xdotool imagemagick procps dbus gnome-keyring fonts-noto-core" \
			"xorg-x11-server-Xvfb xdotool ImageMagick procps-ng dbus-daemon dbus-tools gnome-keyring" \
			"xorg-server-xvfb xdotool imagemagick procps-ng dbus gnome-keyring" ||
		echo "No Xvfb or keyring: the tests of the real window and the keychain will be skipped." >&2
	{ has podman && has runc && has busybox; } ||
		install "podman runc busybox-static" "podman runc busybox" "podman runc busybox" ||
		echo "No Podman: the test in a container will be skipped." >&2
	{ has soffice && has pdftotext; } ||
		install "libreoffice-writer-nogui libreoffice-calc-nogui libreoffice-impress-nogui poppler-utils" \
			"libreoffice-writer libreoffice-calc libreoffice-impress poppler-utils" \
			"libreoffice-still poppler" ||
		echo "No LibreOffice: the tests on its files will be skipped." >&2
	{ has tesseract && has heif-convert && has heif-enc && has tiffcp && has convert; } ||
		install "tesseract-ocr libheif-examples libtiff-tools imagemagick" \
			"tesseract tesseract-langpack-eng libheif-tools libtiff-tools ImageMagick" \
			"tesseract tesseract-data-eng libheif libtiff imagemagick" ||
		echo "No Tesseract, libheif or libtiff: the tests of OCR, HEIC and TIFF will be skipped." >&2
	find /usr/share/fonts -name 'wqy-*' -o -name 'NotoSansCJK*' 2>/dev/null | grep -q . ||
		install fonts-wqy-microhei wqy-microhei-fonts wqy-microhei ||
		echo "No Chinese font: the test of a PDF in Chinese will be skipped." >&2
	{ has curl && has git && has ssh && has openssl; } ||
		install "curl git openssh-client openssl" "curl git openssh-clients openssl" "curl git openssh openssl" ||
		echo "No curl, git, ssh or openssl: the tests of the sandbox's network will be skipped." >&2
	setup_powershell ||
		echo "No PowerShell, and micromamba did not install it: the tests of PowerShell will be skipped." >&2
	python3 -m pip --version >/dev/null 2>&1 ||
		install python3-pip python3-pip python-pip ||
		echo "No pip: the tests of Python servers will be skipped." >&2
}

case "$(uname -s):${1:-}" in
Linux:app) setup_app ;;
Linux:package) { has makensis && has dpkg-deb; } || install "nsis dpkg" "mingw64-nsis dpkg" "nsis dpkg" ;;
Linux:wine)
	{ has wine && has x86_64-w64-mingw32-ld; } ||
		install "wine wine64 binutils-mingw-w64-x86-64" "wine mingw64-binutils" "wine mingw-w64-binutils"
	;;
Linux:test) setup_app && setup_test ;;
Darwin:app | Darwin:test)
	if ! xcode-select -p >/dev/null 2>&1; then
		xcode-select --install
		echo "Run this again once Apple's command line tools are installed." >&2
		exit 1
	fi
	;;
*:app | *:test) ;; # Windows has WebView2, and needs no C compiler
*)
	echo "usage: setup.sh app|test|package|wine" >&2
	exit 2
	;;
esac
