# Valid objects of the common built-in kinds, for the comparison with the API server to mutate.
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { app: web }, annotations: { example.com/owner: shop } }
spec:
  replicas: 2
  revisionHistoryLimit: 3
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web, tier: front }, annotations: { checksum: abc } }
    spec:
      serviceAccountName: web
      securityContext: { fsGroup: 2000, seccompProfile: { type: RuntimeDefault } }
      initContainers: [{ name: wait, image: busybox, command: [sleep, '1'] }]
      containers:
        - name: web
          image: registry.example.com/web:1.0.0
          imagePullPolicy: IfNotPresent
          ports:
            - { name: http, containerPort: 8080, protocol: TCP }
            - { name: metrics, containerPort: 9090 }
          env:
            - { name: WORKERS, value: '4' }
            - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: TOKEN, valueFrom: { secretKeyRef: { name: web, key: token } } }
            - { name: CPUS, valueFrom: { resourceFieldRef: { resource: limits.cpu } } }
          envFrom: [{ configMapRef: { name: web } }]
          resources: { requests: { cpu: 100m, memory: 64Mi }, limits: { cpu: 1, memory: 1Gi } }
          livenessProbe: { httpGet: { path: /health, port: http }, periodSeconds: 5 }
          readinessProbe: { tcpSocket: { port: 8080 }, successThreshold: 2 }
          lifecycle: { preStop: { exec: { command: [sleep, '5'] } } }
          securityContext: { runAsUser: 1000, allowPrivilegeEscalation: false }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: files, mountPath: /etc/web.conf, subPath: web.conf }
      volumes:
        - { name: data, persistentVolumeClaim: { claimName: data } }
        - { name: files, configMap: { name: web, items: [{ key: a, path: web.conf }] } }
        - { name: scratch, emptyDir: { sizeLimit: 1Gi } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: worker }
spec:
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector: { matchExpressions: [{ key: app, operator: In, values: [worker] }] }
  template:
    metadata: { labels: { app: worker } }
    spec:
      containers: [{ name: worker, image: worker }]
      topologySpreadConstraints:
        - { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway }
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: disk, operator: In, values: [ssd] }] }]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 100, podAffinityTerm: { topologyKey: kubernetes.io/hostname } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      containers: [{ name: db, image: db, volumeMounts: [{ name: data, mountPath: /data }] }]
  volumeClaimTemplates:
    - metadata: { name: data, labels: { app: db } }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 1 } }
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      nodeSelector: { kubernetes.io/os: linux }
      tolerations: [{ operator: Exists }, { key: gpu, value: 'yes', effect: NoSchedule }]
      containers:
        - name: agent
          image: agent
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          securityContext: { privileged: true }
          volumeMounts: [{ name: root, mountPath: /host, mountPropagation: Bidirectional }]
      volumes: [{ name: root, hostPath: { path: /, type: Directory } }]
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers: [{ name: migrate, image: 'web:1', resources: { limits: { cpu: 500m } } }]
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: backup }
spec:
  schedule: '*/15 2-4 * jan,jul mon-fri'
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  jobTemplate:
    spec: { template: { spec: { restartPolicy: OnFailure, containers: [{ name: a, image: a }] } } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [192.0.2.0/24]
  selector: { app: web }
  ports:
    - { name: http, port: 80, targetPort: http, appProtocol: http }
    - { name: dns, port: 53, targetPort: 5353, protocol: UDP }
---
apiVersion: v1
kind: Service
metadata: { name: db }
spec: { type: ClusterIP, clusterIP: None, selector: { app: db }, ports: [{ port: 5432 }] }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  resources: { requests: { storage: 10Gi } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: media }
spec:
  accessModes: [ReadWriteMany]
  capacity: { storage: 1Ti }
  persistentVolumeReclaimPolicy: Retain
  nfs: { server: nas.example.com, path: /media }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: slow }
provisioner: example.com/disk
volumeBindingMode: WaitForFirstConsumer
parameters: { replicas: '2' }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: web }
immutable: true
data: { web.conf: 'listen 80' }
binaryData: { logo: aGk= }
---
apiVersion: v1
kind: Secret
metadata: { name: web }
type: kubernetes.io/basic-auth
data: { username: YWRtaW4= }
stringData: { note: hello }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: 'shop:reader' }
rules:
  - { apiGroups: [''], resources: [pods], verbs: [get] }
  - { nonResourceURLs: [/metrics], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: reader }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'shop:reader' }
subjects: [{ kind: ServiceAccount, name: web }, { kind: Group, name: staff }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 5
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { minAvailable: 50%, selector: { matchLabels: { app: web } } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
    - from: [{ ipBlock: { cidr: 10.0.0.0/8 } }, { podSelector: { matchLabels: { app: db } } }]
      ports: [{ port: 8080, protocol: TCP }]
