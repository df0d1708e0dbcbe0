/** Logs by the cause that they show. */
export const samples = {
  panic: [
    'I0304 09:30:00.100000       1 main.go:40] loom 2.4 für Weberei',
    'panic: assignment to entry in nil map',
    '',
    'goroutine 1 [running]:',
    'example.com/loom/warp.(*Beam).Wind(0xc000118000)',
    '\t/src/warp/beam.go:57 +0x2c',
    'main.main()',
    '\t/src/main.go:44 +0x91',
  ],
  'rbac-denied': [
    '{"level":"info","ts":"2025-03-04T09:30:00Z","logger":"setup","msg":"starting manager"}',
    'E0304 09:30:01.200000       1 reflector.go:150] Failed to watch *v1.Shuttle: failed to list *v1.Shuttle: shuttles.loom.example.com is forbidden: User "system:serviceaccount:textile:loom" cannot list resource "shuttles" in API group "loom.example.com" at the cluster scope',
    '{"level":"error","ts":"2025-03-04T09:32:01Z","logger":"setup","msg":"problem running manager","error":"failed to wait for shuttle caches to sync: timed out waiting for cache to be synced"}',
  ],
  'port-in-use': [
    'time="2025-03-04T09:30:00Z" level=info msg="threading the loom"',
    'time="2025-03-04T09:30:00Z" level=info msg="opening the admin port"',
    'time="2025-03-04T09:30:01Z" level=fatal msg="listen tcp :7410: bind: address already in use"',
  ],
  'permission-denied': [
    'Traceback (most recent call last):',
    '  File "/app/loom.py", line 9, in <module>',
    '    open("/var/lib/loom/pattern", "w")',
    "PermissionError: [Errno 13] Permission denied: '/var/lib/loom/pattern'",
  ],
  none: [
    '{"level":"info","ts":"2025-03-04T09:30:00Z","logger":"setup","msg":"starting manager"}',
    '{"level":"info","ts":"2025-03-04T09:30:01Z","msg":"Starting Controller","controller":"shuttle"}',
    '{"level":"info","ts":"2025-03-04T09:30:02Z","msg":"Starting workers","controller":"shuttle","worker count":1}',
  ],
};
