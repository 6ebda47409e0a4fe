# Deploys this workspace's flows to a process work pool: run `prefect --no-prompt deploy --all` in this folder.
build:
  - prefect.deployments.steps.run_shell_script:
      id: workspace
      script: pwd
  - prefect.deployments.steps.run_shell_script:
      id: folder
      script: sh -c 'basename "$PWD"'

# The worker has restyle installed, and works in this folder, so there is nothing to fetch.
pull: []

deployments:
  - name: "{{ folder.stdout }}"
    entrypoint: restyle.flows.entrypoints.run
    parameters:
      workspace: "{{ workspace.stdout }}"
      targets: []  # like [pto] or [train@pto]; by default, all
    work_pool: &pool
      name: restyle
      job_variables:
        env:
          PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL: CRITICAL  # or the worker prints each stage's lines twice

  - name: "{{ folder.stdout }}"
    entrypoint: restyle.flows.entrypoints.retrain
    parameters:
      workspace: "{{ workspace.stdout }}"
      system: null  # by default, release.system in params.yaml
    work_pool: *pool
    schedules: []  # like [{cron: "0 3 * * 1", timezone: Europe/Paris}]
