---
- name: Replace the scratch folder with that of the next repetition
  hosts: all
  gather_facts: false
  vars:
    site: "{{ reprise_sites[inventory_hostname] }}"
  tasks:
    - name: Remove the last one
      ansible.builtin.raw: rm -rf {{ (site.folder ~ '/scratch') | quote }}
      changed_when: true

    - name: Unpack the new one
      ansible.builtin.unarchive:
        src: "{{ reprise_scratch }}"
        dest: "{{ site.folder }}"
