/** Tells Kubernetes' own APIs from those that a CustomResourceDefinition adds. */

const groups =
  /^(?:|core|apps|batch|policy|extensions|autoscaling|(?:admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|internal\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io)$/;

/** Those that some supported clusters lack, or serve in another version. */
const kinds = new Set(
  `CertificateSigningRequest ClusterTrustBundle CronJob CSIDriver CSINode CSIStorageCapacity DeviceClass
   DeviceTaintRule EndpointSlice FlowSchema HorizontalPodAutoscaler Ingress IngressClass IPAddress LeaseCandidate
   MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration PodCertificateRequest
   PodDisruptionBudget PodSecurityPolicy PriorityClass PriorityLevelConfiguration ResourceClaim
   ResourceClaimTemplate ResourceSlice RuntimeClass ServiceCIDR StorageVersionMigration ValidatingAdmissionPolicy
   ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttributesClass`.split(/\s+/),
);

export function isBuiltInGroup(group: string): boolean {
  return groups.test(group);
}

/** For a kind whose group is not known. */
export function isBuiltInKind(kind: string): boolean {
  return kinds.has(kind);
}
