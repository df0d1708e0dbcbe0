/** `NAMESPACE/KIND/NAME`. */
export type ControllerKey = string;

export function controllerKey(workload: { namespace: string; kind: string; name: string }): ControllerKey {
  return `${workload.namespace}/${workload.kind}/${workload.name}`;
}
