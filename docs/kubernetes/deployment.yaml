apiVersion: apps/v1
kind: Deployment
metadata:
  name: majordomus-api
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    spec:
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      # The Service's name would set MAJORDOMUS_API_PORT to an address.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: majordomus-api }
      volumes:
        - { name: git, emptyDir: {} }
        - { name: cache, emptyDir: {} }
        - { name: script, configMap: { name: majordomus-api-mirror } }
        - { name: credentials, secret: { secretName: majordomus-api-git, optional: true } }
      initContainers:
        - name: mirror
          image: majordomus-api
          restartPolicy: Always
          command: [sh, /script/mirror.sh]
          envFrom: [{ configMapRef: { name: majordomus-api } }]
          env:
            - { name: MIRROR_DIR, value: /git/mirror.git }
            - { name: MIRROR_CREDENTIALS, value: /credentials }
          # The service starts only once every branch is there.
          startupProbe:
            exec: { command: [test, -e, /git/mirror.git/fetched] }
            periodSeconds: 2
            failureThreshold: 900
          # Old refs would say "no collisions" of work that they have not seen.
          readinessProbe:
            exec: { command: [sh, -c, "find /git/mirror.git/fetched -mmin -10 | grep -q ."] }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 50m, memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: git, mountPath: /git }
            - { name: script, mountPath: /script, readOnly: true }
            - { name: credentials, mountPath: /credentials, readOnly: true }
      containers:
        - name: service
          image: majordomus-api
          envFrom: [{ configMapRef: { name: majordomus-api } }]
          env:
            - { name: MAJORDOMUS_API_REPO, value: /git/mirror.git }
            - { name: MAJORDOMUS_API_CACHE_DIR, value: /cache }
            - name: MAJORDOMUS_API_TOKEN
              valueFrom: { secretKeyRef: { name: majordomus-api, key: token } }
          ports: [{ name: http, containerPort: 8741 }]
          livenessProbe:
            httpGet: { path: /api/v1/live, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /api/v1/ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 15
          # Requests still arrive until every proxy has heard that the pod is going, and a slow one must finish.
          lifecycle:
            preStop: { exec: { command: [sleep, "30"] } }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: git, mountPath: /git, readOnly: true }
            - { name: cache, mountPath: /cache }
