name: MCP conformance
description: Finds wire-level faults in a Model Context Protocol server, in any language.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: The command that starts the server, quoted as for a shell. Leave it out for a running server, or with --config.
    default: ''
  options:
    description: Options of `mcp-conformance run`, quoted as for a shell.
    default: ''
  working-directory:
    description: Where the kit and the server run.
    default: .

runs:
  using: composite
  steps:
    - id: jar
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/step.sh" describe'
    - id: restore
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.jar.outputs.folder }}
        key: ${{ steps.jar.outputs.key }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/action/step.sh" build'
    # Saved before the run, since a job that fails saves nothing afterwards.
    - if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.jar.outputs.folder }}
        key: ${{ steps.jar.outputs.key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MCP_CONFORMANCE_COMMAND: ${{ inputs.command }}
        MCP_CONFORMANCE_OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/action/step.sh" run'
