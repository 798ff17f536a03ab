apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, disruption-budget.yaml]
labels:
  - pairs: { app.kubernetes.io/name: majordomus-api }
    includeSelectors: true
configMapGenerator:
  - name: majordomus-api-mirror
    files: [mirror.sh]
  - name: majordomus-api
    literals:
      - MIRROR_URL=https://git.example.com/shop.git
      - MIRROR_PERIOD_SECONDS=10
      - MAJORDOMUS_API_REFS=*
