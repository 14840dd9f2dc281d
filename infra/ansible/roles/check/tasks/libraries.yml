---
- name: Check that the host has the program's shared libraries
  ansible.builtin.command:
    argv: "{{ site.service + ['libraries'] }}"
    chdir: "{{ site.folder }}"
  changed_when: false
