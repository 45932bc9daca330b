# shellcheck shell=bash disable=SC2154
# Redis: one server, or with TLS either a primary, a replica and three sentinels,
# or a cluster of three primaries and three replicas.

redis_servers() {
  case $redis_variant in
    single) echo redis ;;
    sentinel) echo redis-{1,2} sentinel-{1..3} ;;
    cluster) echo redis-{1..6} ;;
  esac
}

redis_port() {
  case $1 in
    redis) echo "$port_base" ;;
    redis-*) echo $((port_base + 9 + ${1#*-})) ;;
    sentinel-*) echo $((port_base + 11 + ${1#*-})) ;;
  esac
}

redis_env() {
  local login=default:$password@127.0.0.1 url
  case $redis_variant in
    single) url="redis://$login:$(redis_port redis)" ;;
    sentinel) url="rediss+sentinel://$login:$(redis_port sentinel-1)?master_name=upnext&$(redis_options sentinel-{2,3})" ;;
    cluster) url="rediss+cluster://$login:$(redis_port redis-1)?$(redis_options redis-{2..6})" ;;
  esac
  print_setting UPNEXT_REDIS_URL "$url"
}

redis_options() {
  local server
  for server; do printf 'addr=127.0.0.1:%s&' "$(redis_port "$server")"; done
  printf 'ca_file=%s' "$(printf %s "$dir/tls/cert.pem" | sed "s/%/%25/g; s/ /%20/g; s/&/%26/g; s/#/%23/g; s/+/%2B/g; s/;/%3B/g; s/'/%27/g")"
}

redis_install() {
  need redis-server redis-server
  [[ $redis_variant == single || -f $dir/tls/cert.pem ]] && return
  need openssl openssl
  mkdir -p "$dir/tls"
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 3650 -subj /CN=upnext-stack \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$dir/tls/key.pem" -out "$dir/tls/cert.pem" 2>"$dir/tls/log" ||
    die "could not make a certificate; see $dir/tls/log"
}

# Redis rewrites its file after a failover, so an existing one is kept.
redis_launch() {
  local file=$dir/$1/redis.conf mode=()
  [[ -f $file ]] || { redis_common_conf "$1"; "${1%-*}_conf" "$1"; } | write_private "$file"
  if [[ $1 == sentinel-* ]]; then mode=(--sentinel); fi
  launch "$1" redis-server "$file" "${mode[@]}"
}

redis_common_conf() {
  printf '%s\n' "bind 127.0.0.1" "dir \"$dir/$1\"" "requirepass $password"
  if [[ $redis_variant == single ]]; then
    echo "port $(redis_port "$1")"
    return
  fi
  cat <<TEXT
port 0
tls-port $(redis_port "$1")
tls-cert-file "$dir/tls/cert.pem"
tls-key-file "$dir/tls/key.pem"
tls-ca-cert-file "$dir/tls/cert.pem"
tls-auth-clients no
tls-replication yes
TEXT
}

redis_conf() {
  printf '%s\n' "masterauth $password" "repl-diskless-sync-delay 0"
  case $redis_variant/$1 in
    sentinel/redis-2) echo "replicaof 127.0.0.1 $(redis_port redis-1)" ;;
    cluster/*)
      printf '%s\n' "cluster-enabled yes" "tls-cluster yes" "cluster-node-timeout 2000" \
        "cluster-port $(($(redis_port "$1") + 10))" "repl-ping-replica-period 1"
      ;;
  esac
}

sentinel_conf() {
  cat <<TEXT
sentinel monitor upnext 127.0.0.1 $(redis_port redis-1) 2
sentinel auth-pass upnext $password
sentinel down-after-milliseconds upnext 2000
sentinel failover-timeout upnext 5000
TEXT
}

# redis_ask SERVER ARGUMENT...
redis_ask() {
  local server=$1 tls=()
  shift
  [[ $redis_variant == single ]] || tls=(--tls --cacert "$dir/tls/cert.pem")
  REDISCLI_AUTH=$password redis-cli -h 127.0.0.1 -p "$(redis_port "$server")" "${tls[@]}" "$@" 2>&1
}

# redis_says PATTERN SERVER ARGUMENT...
redis_says() { [[ $(redis_ask "${@:2}" | tr -s '\r\n' '  ') =~ $1 ]]; }

redis_answers() { redis_says PONG "$1" ping; }

sentinel_port() { redis_port "$1"; }
sentinel_install() { redis_install; }
sentinel_launch() { redis_launch "$1"; }
sentinel_answers() { redis_answers "$1"; }

# redis_form_group returns once a variant's servers could survive the loss of a primary.
redis_form_group() {
  local server nodes=()
  if [[ $redis_variant == cluster ]] && redis_says 'cluster_known_nodes:1 ' redis-1 cluster info; then
    for server in $(redis_servers); do nodes+=("127.0.0.1:$(redis_port "$server")"); done
    redis_ask redis-1 --cluster create "${nodes[@]}" --cluster-replicas 1 --cluster-yes >"$dir/cluster.log" ||
      die "could not form the cluster; see $dir/cluster.log"
  fi
  for server in $(redis_servers); do
    within 60 redis_in_group "$server" || die "$server did not join the others; see $dir/$server.log"
  done
}

redis_in_group() {
  case $redis_variant/$1 in
    single/*) return ;;
    */sentinel-*) redis_says 'num-slaves 1 num-other-sentinels 2' "$1" sentinel master upnext; return ;;
    cluster/*) redis_says cluster_state:ok "$1" cluster info || return ;;
  esac
  redis_says 'state=online|master_link_status:up' "$1" info replication
}
