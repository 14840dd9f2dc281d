---
- name: Shape the link to the peers, or remove the shaping
  hosts: all
  gather_facts: false
  vars:
    site: "{{ reprise_sites[inventory_hostname] }}"
  roles:
    - shape
