#!/usr/bin/env bash
# Runs a command beside a one-node Slurm cluster on loopback, whose files are all in a scratch folder.
# Needs Debian's slurmctld, slurmd, slurm-client and munge, and root.
set -euo pipefail
PATH=$PATH:/usr/sbin

scratch=$(mktemp -d)
daemons=()
stop() {
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$scratch"
}
trap stop EXIT

read -r control_port node_port < <(python3 -c '
import socket
print(*[held.getsockname()[1] for held in [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]])')
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=tafl
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$control_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=node Default=YES
CONF

mkdir "$scratch/state" "$scratch/spool"
mungekey --create --keyfile "$scratch/munge.key"
munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
    --pid-file "$scratch/munged.pid" --seed-file "$scratch/munged.seed" >>"$scratch/log" 2>&1 &
daemons+=($!)

await() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.2
    done
    cat "$scratch/log" >&2
    exit 1
}
is_idle() { [ "$(sinfo --noheader --format %t 2>/dev/null)" = idle ]; }

await test -S "$scratch/munge.socket"
slurmctld -D >>"$scratch/log" 2>&1 &
daemons+=($!)
slurmd -D -N node >>"$scratch/log" 2>&1 &
daemons+=($!)
await is_idle
"$@"
