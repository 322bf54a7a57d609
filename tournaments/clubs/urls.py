from allauth.account import views as allauth
from django.urls import path

from tournaments.clubs import member_pages, pages, player_pages, sign_up

urlpatterns = [
    path("account/", pages.account, name="account"),
    path("account/sign-in/", allauth.login, name="account_login"),
    path("account/sign-out/", allauth.logout, name="account_logout"),
    path("account/sign-up/", allauth.signup, name="account_signup"),
    path("account/inactive/", allauth.account_inactive, name="account_inactive"),
    path("account/password/", allauth.password_change, name="account_change_password"),
    path("account/password/set/", allauth.password_set, name="account_set_password"),
    path("join/<str:token>/", sign_up.invitation, name="invitation"),
    path("welcome/<str:token>/", sign_up.first_organiser, name="first-organiser"),
    path("found-a-club/", pages.found_club, name="found-club"),
    path("clubs/<slug:slug>/settings/", pages.club_settings, name="club-settings"),
    path("clubs/<slug:slug>/log/", pages.club_log, name="audit-log"),
    path("clubs/<slug:slug>/members/", member_pages.members, name="members"),
    path("clubs/<slug:slug>/members/new-link/", member_pages.replace_joining_link, name="replace-joining-link"),
    path("clubs/<slug:slug>/members/<int:membership_id>/role/", member_pages.set_role, name="set-role"),
    path("clubs/<slug:slug>/members/<int:membership_id>/remove/", member_pages.remove_member, name="remove-member"),
    path("clubs/<slug:slug>/members/<int:membership_id>/player/", member_pages.link_member, name="link-member"),
    path("clubs/<slug:slug>/former-members/<int:former_member_id>/let-back/", member_pages.let_back, name="let-back"),
    path("clubs/<slug:slug>/players/", player_pages.player_list, name="players"),
    path("clubs/<slug:slug>/players/me/", player_pages.add_self, name="add-self"),
    path("players/<int:player_id>/new-link/", player_pages.replace_invitation, name="replace-invitation"),
    path("players/<int:player_id>/unlink/", player_pages.unlink, name="unlink-player"),
    path("players/<int:player_id>/remove/", player_pages.remove_player, name="remove-player"),
]
