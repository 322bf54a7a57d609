from django.urls import path

from overview.deletion import views

app_name = "deletion"
urlpatterns = [
    path("account/delete/", views.delete_account, name="account"),
    path("clubs/<slug:slug>/delete/", views.delete_club, name="club"),
    path("clubs/<slug:slug>/take-back/", views.take_back, name="take-back"),
    path("clubs/<slug:slug>/everything.zip", views.download_club, name="download"),
]
