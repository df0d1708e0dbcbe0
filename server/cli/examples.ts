const examples = {
  whyz: `
Examples:
  whyz                             Serve the dashboard
  whyz --demo                      Look around without a cluster
  whyz status                      Say what is failing, and why
  whyz status deploy/db-op -n db   The same for one workload
  whyz incidents --since 12h       List the night's incidents
  whyz check                       Say what would not start again
  whyz wait deploy/db-op -n db     Block until its rollout works
  whyz explain crash.log           Say why, from a saved log

"whyz COMMAND --help" lists a command's flags.`,
  serve: `
Examples:
  whyz serve --context prod-eu -n db -n net
  whyz serve --replay incident.whyz --port 8080

With no cluster configured, it plays the demo.`,
  status: `
Examples:
  whyz status
  whyz status ds/nic-manager -n net
  whyz status --demo
  whyz status --at 2026-03-14T03:00:00Z
  whyz status --json | jq '.controllers[] | {key, verdict, headline}'

Exit code: 0 if none is failing, 1 if any is, 2 if there is no answer.`,
  incidents: `
Examples:
  whyz incidents --since 12h
  whyz incidents deploy/db-operator -n db --since 7d
  whyz incidents --demo
  whyz incidents --json | jq '.incidents[] | {name, from, to}'

It reads the history that the dashboard has kept.
Exit code: 0 whatever it lists, 2 if there is no answer.`,
  check: `
Examples:
  whyz check
  whyz check deploy/db-operator -n db
  helm template db-op ./chart -n db | whyz check -n db -f -

It applies nothing.
Exit code: 0 if it finds no risk, 1 if it finds any, 2 if there is no answer.`,
  wait: `
Examples:
  whyz wait deploy/db-operator -n db
  whyz wait ds/nic-manager -n net --timeout 30m --hold 1m --json

Exit code: 0 once the new revision has kept working for --hold, 1 on failure or
timeout, 2 if there is no such workload or no cluster.`,
  export: `
Examples:
  whyz export -o incident.whyz
  whyz export deploy/db-op -n db -o db-op.whyz

It includes the history that the dashboard has kept.
Open it with: whyz --replay FILE`,
  explain: `
Examples:
  kubectl logs POD --previous --timestamps | whyz explain -
  whyz explain describe.txt manager.log.gz

Several files about one pod make one diagnosis.
Exit code: 0 whatever it finds, 2 if a file cannot be read.`,
};

/** The text that ends a command's help, spelt with the name that whyz was called by. */
export function examplesOf(command: keyof typeof examples, name: string): string {
  return examples[command].replace(/(?<=^|[ "])whyz(?= )/gm, name);
}
