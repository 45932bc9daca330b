# shellcheck shell=bash disable=SC2154
# PostgreSQL. It refuses to run as root, so root runs it as the user "postgres".

postgres_port() { echo $((port_base + 1)); }

postgres_env() {
  print_setting UPNEXT_DATABASE_URL "postgres://upnext:$password@127.0.0.1:$(postgres_port)/postgres?sslmode=disable"
}

# Debian keeps the server's programs off PATH.
postgres_bin() {
  local initdb
  initdb=$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1) ||
    initdb=$(command -v initdb) || return 1
  dirname "$(realpath "$initdb")"
}

postgres_install() { postgres_bin >/dev/null || install_package postgresql; }

postgres_launch() {
  local as_owner=() data
  if ((EUID == 0)); then as_owner=(setpriv --reuid postgres --regid postgres --init-groups); fi
  [[ -f $dir/postgres/data/PG_VERSION ]] || postgres_create "${as_owner[@]}"
  data=$(realpath "$dir/postgres/data")
  # It is not running, but would take a killed predecessor that nobody has reaped yet for a live one.
  rm -f "$data/postmaster.pid"
  launch postgres "${as_owner[@]}" "$(postgres_bin)/postgres" -D "$data" -p "$(postgres_port)" \
    -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=on -c max_connections=300
}

# postgres_create [AS_OWNER...]
postgres_create() {
  postgres_erase
  local data=$dir/postgres/data
  if "$@" test -x "$dir/postgres"; then
    mkdir -m 700 "$data"
  else
    data=$(mktemp -d /var/tmp/upnext-postgres.XXXXXXXX)
    ln -s "$data" "$dir/postgres/data"
    say "the user postgres cannot enter $dir, so its data is in $data"
  fi
  local secret=$dir/postgres/password
  write_private "$secret" <<<"$password"
  if ((EUID == 0)); then chown postgres: "$data" "$secret"; fi
  (cd / && "$@" "$(postgres_bin)/initdb" -D "$data" -U upnext --auth scram-sha-256 --pwfile /dev/stdin \
    --encoding UTF8 --locale C --no-sync) <"$secret" >"$dir/postgres.log" 2>&1 ||
    die "initdb failed; see $dir/postgres.log"
}

postgres_erase() {
  local data=$dir/postgres/data
  if [[ $(readlink "$data") == /var/tmp/upnext-postgres.* ]]; then rm -rf "$(readlink "$data")"; fi
  rm -rf "$data"
}

postgres_answers() { "$(postgres_bin)/pg_isready" -q -h 127.0.0.1 -p "$(postgres_port)" -U upnext -d postgres; }
