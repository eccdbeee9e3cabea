# A bot with onereply beside it, for Kubernetes 1.30 or newer. Set both images and
# ONEREPLY_ETCD, and create the Secret onereply-etcd with ca.crt, tls.crt and tls.key.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: bot
spec:
  replicas: 2
  selector:
    matchLabels: { app: bot }
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    metadata:
      labels: { app: bot }
    spec:
      # 5 s of preStop, the library's 25 s drain, then the sidecar's own.
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      # A Service named onereply would otherwise add ONEREPLY_* variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }

      initContainers:
        # A native sidecar: it starts before the bot, and stops only after the bot has exited.
        - name: onereply
          restartPolicy: Always
          image: onereply:0.1.0
          args: [serve]
          env:
            - { name: ONEREPLY_ETCD, value: "https://etcd:2379" }
            - { name: ONEREPLY_ETCD_CA, value: /etc/onereply/etcd/ca.crt }
            - { name: ONEREPLY_ETCD_CERT, value: /etc/onereply/etcd/tls.crt }
            - { name: ONEREPLY_ETCD_KEY, value: /etc/onereply/etcd/tls.key }
            # The kubelet probes the pod's address. The API stays on loopback.
            - { name: ONEREPLY_METRICS_LISTEN, value: "0.0.0.0:9375" }
            - { name: ONEREPLY_LOG_FORMAT, value: json }
          ports:
            - { name: metrics, containerPort: 9375 }
          # Only readiness depends on etcd: restarting the sidecar would not cure an outage.
          startupProbe:
            httpGet: { path: /livez, port: metrics }
            periodSeconds: 1
            failureThreshold: 30
          livenessProbe:
            httpGet: { path: /livez, port: metrics }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 5
            timeoutSeconds: 5
          # No CPU limit: throttling delays lease renewals.
          resources:
            requests: { cpu: 100m, memory: 64Mi }
            limits: { memory: 1Gi }
          volumeMounts:
            - { name: etcd, mountPath: /etc/onereply/etcd, readOnly: true }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

      containers:
        - name: bot
          image: onereply-example-bot:0.1.0
          ports:
            - { name: webhook, containerPort: 8080 }
          readinessProbe:
            tcpSocket: { port: webhook }
          # Keeps taking webhooks until the Service has stopped sending them.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 256Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

      volumes:
        - name: etcd
          secret: { secretName: onereply-etcd, defaultMode: 0440 }
---
apiVersion: v1
kind: Service
metadata:
  name: bot
spec:
  selector: { app: bot }
  ports:
    - { name: webhook, port: 80, targetPort: webhook }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bot
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: bot }
