#!/bin/sh
# Unpacks the arm64 libraries of the aarch64 build into a folder. Needs no root and changes nothing
# outside that folder. Fails where apt's sources have no arm64, as on Ubuntu.
#
# Usage: unpack-foreign-packages.sh FOLDER
set -eu
architecture=arm64
mkdir -p "$1/apt/lists/partial"
cd "$1"
set -- libssl-dev libgmp-dev libntl-dev libsodium-dev libsecp256k1-dev zlib1g-dev libzstd-dev \
	libpng-dev
[ "$(cat unpacked 2>/dev/null)" = "$*" ] && exit

apt_get() {
	apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
		-o Dir::State::Lists="$PWD/apt/lists" -o Dir::State::Status=/dev/null \
		-o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}
apt_get update
apt_get download "$@"
for package in ./*.deb; do
	dpkg-deb --extract "$package" .
	rm "$package"
done
echo "$*" > unpacked
