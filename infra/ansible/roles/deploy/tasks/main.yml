---
- name: Install the packages that a party needs
  ansible.builtin.apt:
    name: >-
      {{ lookup('ansible.builtin.file', playbook_dir ~ '/apt-packages.txt')
      | regex_findall('^([^#\s]+) +run ', multiline=true) }}
    install_recommends: false
    cache_valid_time: 3600
    lock_timeout: 300
  become: "{{ site.needs_sudo }}"
  when: reprise_install_packages | default(false) | bool

- name: Make the run's private folder
  ansible.builtin.file:
    path: "{{ site.folder }}"
    state: directory
    mode: "0700"

- name: Unpack the program, the runner and this host's own files
  ansible.builtin.unarchive:
    src: "{{ reprise_bundles[inventory_hostname] }}"
    dest: "{{ site.folder }}"

- name: Check the libraries
  ansible.builtin.import_role:
    name: check
    tasks_from: libraries.yml

- name: Check the ports
  ansible.builtin.import_role:
    name: check
    tasks_from: ports.yml
