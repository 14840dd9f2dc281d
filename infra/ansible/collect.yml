---
- name: Fetch the files that the parties wrote
  hosts: all
  gather_facts: false
  vars:
    site: "{{ reprise_sites[inventory_hostname] }}"
  tasks:
    - name: Pack the outputs
      ansible.builtin.command:
        argv: ["{{ site.service[0] }}", -m, tarfile, --create, outputs.tar, "{{ reprise_wanted }}"]
        chdir: "{{ site.folder }}"
      changed_when: false

    - name: Fetch the outputs
      ansible.builtin.fetch:
        src: "{{ site.folder }}/outputs.tar"
        dest: "{{ reprise_archives[inventory_hostname] }}"
        flat: true
