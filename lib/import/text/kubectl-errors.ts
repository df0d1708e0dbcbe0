/** What is saved in place of a log that could not be fetched. */
const noLog =
  /^(?:(?:Request log|Create log request) error: |unable to retrieve container logs for |(?:Error from server \(BadRequest\): )?previous terminated container ")/;
const ofKubectl =
  /^(?:Error from server\b|Unable to connect to the server: |The connection to the server \S{1,300} was refused|error: (?:You must be logged in|error from server|the server doesn't have a resource type|container \S{1,63} is not valid for pod|a container name must be specified))/;
const aside = /^Defaulted container "|^E\d{4} [\d:. ]{1,40}memcache\.go:\d{1,4}\] |^\s*$/;
/** A pod may run kubectl too, and then does so as its service account. */
const fromPod = /User "system:serviceaccount:(?!.*"pods\/log")/;

/** kubectl's error, if these lines are that and nothing else. `isCertain` says that a tool saved them as a pod's log. */
export function kubectlErrorIn(texts: string[], isCertain: boolean): string | null {
  const isError = (text: string): boolean =>
    noLog.test(text) || (!isCertain && ofKubectl.test(text) && !fromPod.test(text));
  return texts.every((text) => isError(text) || aside.test(text)) ? (texts.find(isError) ?? null) : null;
}
