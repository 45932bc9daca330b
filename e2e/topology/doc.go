// Package topology tests whole nodes on the larger set-ups: behind nginx, on Redis Sentinel and Redis Cluster, and on
// a RocketMQ that has access keys and several name servers. Each test starts the servers that it breaks.
package topology
