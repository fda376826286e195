apiVersion: v1
kind: ConfigMap
metadata: { name: shop-settings, namespace: shop }
data: { A: b }
