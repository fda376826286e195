apiVersion: apps/v1
kind: Deployment
metadata: { name: shop, namespace: shop }
spec:
  selector: { matchLabels: { app: shop } }
  template:
    metadata: { labels: { app: shop } }
    spec:
      containers:
        - name: shop
          image: registry.example.com/shop:1
          ports: [{ name: http, containerPort: 8080 }]
          envFrom: [{ configMapRef: { name: shop-settings } }]
