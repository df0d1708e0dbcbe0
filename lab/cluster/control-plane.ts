import { API_PORT, BRIDGE_ADDRESS, labPath, pkiPath } from './layout';
import { toolPath } from './tools';

export const ETCD_CLIENTS = 'http://127.0.0.1:2379';
const ETCD_PEERS = 'http://127.0.0.1:2380';

export function etcdCommand(): string[] {
  return [
    toolPath('etcd'),
    `--data-dir=${labPath('etcd')}`,
    `--listen-client-urls=${ETCD_CLIENTS}`,
    `--advertise-client-urls=${ETCD_CLIENTS}`,
    `--listen-peer-urls=${ETCD_PEERS}`,
    `--initial-advertise-peer-urls=${ETCD_PEERS}`,
    `--initial-cluster=default=${ETCD_PEERS}`,
    '--unsafe-no-fsync',
    '--log-level=warn',
  ];
}

export function apiServerCommand(port: number = API_PORT): string[] {
  return [
    toolPath('kube-apiserver'),
    `--etcd-servers=${ETCD_CLIENTS}`,
    `--bind-address=${BRIDGE_ADDRESS}`,
    `--advertise-address=${BRIDGE_ADDRESS}`,
    `--secure-port=${port}`,
    `--tls-cert-file=${pkiPath('server.crt')}`,
    `--tls-private-key-file=${pkiPath('server.key')}`,
    `--client-ca-file=${pkiPath('ca.crt')}`,
    '--authorization-mode=RBAC',
    '--service-account-issuer=https://kubernetes.default.svc',
    `--service-account-key-file=${pkiPath('service-accounts.key')}`,
    `--service-account-signing-key-file=${pkiPath('service-accounts.key')}`,
    '--service-cluster-ip-range=10.96.0.0/16',
    `--kubelet-certificate-authority=${pkiPath('ca.crt')}`,
    `--kubelet-client-certificate=${pkiPath('admin.crt')}`,
    `--kubelet-client-key=${pkiPath('admin.key')}`,
    '--kubelet-preferred-address-types=InternalIP',
    // Kubernetes' own components, run as pods, look these up to authenticate their callers.
    `--requestheader-client-ca-file=${pkiPath('front-proxy.crt')}`,
    '--requestheader-allowed-names=front-proxy',
    '--requestheader-username-headers=X-Remote-User',
    '--requestheader-group-headers=X-Remote-Group',
    '--requestheader-extra-headers-prefix=X-Remote-Extra-',
    '--allow-privileged',
    // New nodes take pods at once.
    '--disable-admission-plugins=TaintNodesByCondition',
  ];
}

export function controllerManagerCommand(): string[] {
  return [
    toolPath('kube-controller-manager'),
    ...clientFlags(),
    `--root-ca-file=${pkiPath('ca.crt')}`,
    `--service-account-private-key-file=${pkiPath('service-accounts.key')}`,
    // Left for a copy that runs as a pod, so that it has work that nobody else does.
    '--controllers=*,-replicationcontroller-controller',
    // A busy test machine must not look like a lost node.
    '--node-monitor-grace-period=5m',
  ];
}

export function schedulerCommand(): string[] {
  return [toolPath('kube-scheduler'), ...clientFlags()];
}

function clientFlags(): string[] {
  return [
    `--kubeconfig=${labPath('admin.kubeconfig')}`,
    '--leader-elect=false',
    '--secure-port=0',
    '--kube-api-qps=200',
    '--kube-api-burst=400',
  ];
}
