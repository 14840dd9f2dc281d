---
- name: Shape the link to the peers
  reprise_shaping:
    note: "{{ site.folder }}/shaping.json"
    lanes: "{{ reprise_lanes[inventory_hostname] }}"
    ssh_ports: "{{ reprise_sites.values() | map(attribute='ssh_port') | unique }}"
  become: "{{ site.needs_sudo }}"
  when: reprise_lanes is not none

- name: Remove the shaping
  ansible.builtin.import_tasks: remove.yml
  when: reprise_lanes is none
