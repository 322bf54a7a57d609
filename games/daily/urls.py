from django.urls import path

from games.daily import views

app_name = "daily"
urlpatterns = [
    path("today/", views.show_today, name="today"),
    path("clubs/<slug:slug>/weekly/", views.show_week, name="weekly"),
    path("clubs/<slug:slug>/weekly/switch/", views.switch_weekly_deals, name="switch"),
]
