"""An Ansible module that shapes what a host sends to its peers, or without `lanes` undoes it.

htb only sorts: SSH, and what goes to any other address, passes untouched. A lane's peers share one
netem for the delay and the loss, and one tbf for the bandwidth. The file `note` says what is set.
"""

from __future__ import annotations

import json
import socket
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

ROOT = "7e9:"
_LARGEST_FRAME = 9200


class ShapingError(Exception):
    pass


def _lane(device: str, number: int, lane: dict[str, Any]) -> list[str]:
    bytes_per_second = lane["bandwidth_mbit"] * 1e6 / 8
    parent = f"{ROOT}{number:x}"
    lines = [
        f"class add dev {device} parent {ROOT} classid {parent} htb rate 2000gbit "
        "burst 64m cburst 64m quantum 60000",
    ]
    if lane["delay_ms"] or lane["loss_percent"]:
        # netem drops what it cannot hold, and a dropped packet would be measured as a slow link.
        packets = 10_000 + round(bytes_per_second * lane["delay_ms"] / 1e3 / 500)
        loss = f" loss {lane['loss_percent']:f}%" if lane["loss_percent"] else ""
        lines.append(
            f"qdisc add dev {device} parent {parent} handle a{number:02x}: netem "
            f"delay {round(lane['delay_ms'] * 1e3)}us limit {packets}{loss}"
        )
        parent = f"a{number:02x}:1"
    burst = max(_LARGEST_FRAME, round(bytes_per_second * 0.002))
    queue = max(8 << 20, round(bytes_per_second * 0.1))
    return [
        *lines,
        f"qdisc add dev {device} parent {parent} handle b{number:02x}: tbf "
        f"rate {round(bytes_per_second * 8)}bit burst {burst} limit {min(queue, 1 << 30)}",
    ]


def commands(device: str, lanes: list[dict[str, Any]], ssh_ports: list[int]) -> list[str]:
    """Each lane's `peers` are addresses, all of one family."""
    protocol, ip = ("ipv6", "ip6") if ":" in lanes[0]["peers"][0] else ("ip", "ip")
    sort = f"filter add dev {device} parent {ROOT} protocol {protocol}"
    lines = [f"qdisc add dev {device} root handle {ROOT} htb"]
    # What a filter gives to the root itself skips every class.
    lines += [
        f"{sort} prio 1 u32 match {ip} protocol 6 0xff match {ip} {end} {port} 0xffff "
        f"flowid {ROOT}0"
        for port in ssh_ports
        for end in ("sport", "dport")
    ]
    for number, lane in enumerate(lanes, start=1):
        lines += _lane(device, number, lane)
        lines += [
            f"{sort} prio 2 u32 match {ip} dst {peer} flowid {ROOT}{number:x}"
            for peer in lane["peers"]
        ]
    return lines


def _call(module: Any, program: str, *words: str) -> str:
    path = module.get_bin_path(program, required=True)
    status, output, error = module.run_command([path, *words])
    if status:
        what = "netem" if "netem" in words else " ".join(words[:2])
        raise ShapingError(f"{program} refused {what}: {error.strip()}")
    return str(output)


def _root(module: Any, device: str) -> dict[str, str]:
    found = json.loads(_call(module, "tc", "-json", "qdisc", "show", "dev", device))
    return next((each for each in found if each.get("root")), {"handle": "0:"})


def _remove(module: Any, note: Path) -> bool:
    if not note.exists():
        return False
    device = json.loads(note.read_text())["device"]
    if _root(module, device)["handle"] == ROOT:
        _call(module, "tc", "qdisc", "del", "dev", device, "root")
    note.unlink()
    return True


def _shape(module: Any, note: Path) -> bool:
    lanes = [
        lane | {"peers": [str(socket.getaddrinfo(peer, None)[0][4][0]) for peer in lane["peers"]]}
        for lane in module.params["lanes"]
    ]
    peers = [peer for lane in lanes for peer in lane["peers"]]
    routes = (json.loads(_call(module, "ip", "-json", "route", "get", peer)) for peer in peers)
    devices = {route[0]["dev"] for route in routes}
    if len(devices) != 1 or "lo" in devices:
        raise ShapingError("it does not reach all of its peers through one network interface")
    device = devices.pop()
    lines = commands(device, lanes, module.params["ssh_ports"])
    wanted = json.dumps({"device": device, "commands": lines})
    if note.exists() and note.read_text() == wanted and _root(module, device)["handle"] == ROOT:
        return False

    _remove(module, note)
    if (root := _root(module, device))["handle"] != "0:":
        raise ShapingError(f"{device} has a queueing discipline of its own ({root['kind']})")
    note.write_text(wanted)
    try:
        for line in lines:
            _call(module, "tc", *line.split())
    except ShapingError:
        _remove(module, note)
        raise
    return True


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "note": {"type": "path", "required": True},
            "lanes": {"type": "list", "elements": "dict"},
            "ssh_ports": {"type": "list", "elements": "int", "default": []},
        }
    )
    change = _shape if module.params["lanes"] else _remove
    try:
        module.exit_json(changed=change(module, Path(module.params["note"])))
    except (OSError, ShapingError) as error:
        module.fail_json(msg=str(error))


if __name__ == "__main__":
    main()
