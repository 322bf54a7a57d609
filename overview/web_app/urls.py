from django.urls import path

from overview.web_app import views

app_name = "web-app"
urlpatterns = [
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("me/<str:token>/manifest.webmanifest", views.link_manifest, name="link-manifest"),
    path("service-worker.js", views.service_worker),
    path("offline/", views.offline_page, name="offline"),
]
