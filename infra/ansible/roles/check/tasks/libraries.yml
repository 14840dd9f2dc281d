---
- name: Check that the host has the program's shared libraries
  ansible.builtin.raw: cd {{ site.folder | quote }} && {{ site.service | map('quote') | join(' ') }} libraries
  changed_when: false
