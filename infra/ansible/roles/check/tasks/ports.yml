---
- name: Check that the party ports are free
  ansible.builtin.raw: >-
    cd {{ site.folder | quote }} &&
    {{ (site.service + ['ports', site.address] + site.ports) | map('quote') | join(' ') }}
  changed_when: false
