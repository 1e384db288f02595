#!/bin/sh
# Joins the programs in build/bin/darwin-* into one app, in a disk image. Usage: macos.sh VERSION OUT
set -eu

version=$1
out=$2
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

promised=$(plutil -extract LSMinimumSystemVersion raw build/package/macos/Info.plist)
go run ./build/macosversion "$promised" build/bin/darwin-*/gander build/bin/darwin-*/gander-cli

app=$stage/image/Gander.app
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources" "$stage/gander.iconset"
for program in gander gander-cli; do
	lipo -create -output "$app/Contents/MacOS/$program" "build/bin/darwin-amd64/$program" "build/bin/darwin-arm64/$program"
done
sed "s/@VERSION@/$version/" build/package/macos/Info.plist >"$app/Contents/Info.plist"
cp LICENSE frontend/dist/licences.txt "$app/Contents/Resources"
# backend/platform/runtimes puts these on the PATH of a Mac that has no developer tools.
mkdir "$app/Contents/Resources/stand-ins"
cp build/package/macos/stand-in.sh "$app/Contents/Resources"
for name in python3 pip3 git make cc clang gcc swift strings install_name_tool; do
	ln -s ../stand-in.sh "$app/Contents/Resources/stand-ins/$name"
done
for size in 16 32 128 256 512; do
	sips -z $size $size build/appicon.png --out "$stage/gander.iconset/icon_${size}x$size.png"
	sips -z $((2 * size)) $((2 * size)) build/appicon.png --out "$stage/gander.iconset/icon_${size}x$size@2x.png"
done
iconutil -c icns -o "$app/Contents/Resources/gander.icns" "$stage/gander.iconset"

# Apple's processors run nothing unsigned. This signature names nobody.
codesign --force --sign - "$app/Contents/MacOS/gander-cli"
codesign --force --sign - "$app"
ln -s /Applications "$stage/image/Applications"
hdiutil create -volname Gander -srcfolder "$stage/image" -format UDZO -ov "$out/gander-$version-macos.dmg"
