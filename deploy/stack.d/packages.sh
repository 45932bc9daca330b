# shellcheck shell=bash
# Installing Debian's packages.

has() { command -v "$1" >/dev/null; }

need() { has "$1" || install_package "$2"; }

install_package() {
  has apt-get || die "install $1 with this system's package manager, then run this again"
  local as_root=()
  if ((EUID != 0)); then
    has sudo || die "$1 is missing; as root, run: apt-get install $1"
    as_root=(sudo)
  fi
  say "installing $1"
  "${as_root[@]}" bash -c "$(declare -f apt_install); apt_install $1" >&2 9>&- ||
    die "could not install $1; as root, run: apt-get install $1"
}

# Debian starts a server as it installs it, unless a policy file forbids that.
apt_install() {
  if [[ ! -e /usr/sbin/policy-rc.d ]]; then
    trap 'rm -f /usr/sbin/policy-rc.d' EXIT
    printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
    chmod +x /usr/sbin/policy-rc.d
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$1"
}
