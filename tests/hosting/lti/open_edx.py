"""Serves Open edX's own LTI views for one block, as a program that is given the tool's address.

They are lti-consumer-xblock's, unchanged. This stands in only for the rest of Open edX: its
people, the page that starts a launch, and a gradebook that can be read at /marks.
"""

import sys
from types import SimpleNamespace
from wsgiref.simple_server import make_server

COURSE, BLOCK = "course-v1:U+ML+2027", "block-v1:U+ML+2027+type@lti_consumer+block@exam"
PEOPLE = {"prof": "instructor", "ann": "student", "bo": "student"}
APPS = ("django.contrib.auth", "django.contrib.contenttypes", "waffle", "lti_consumer")


def main(tool):
    import django
    from django.conf import settings

    server, urls = make_server("127.0.0.1", 0, None), []
    settings.configure(
        SECRET_KEY="for a test",
        ALLOWED_HOSTS=["127.0.0.1"],
        INSTALLED_APPS=APPS,
        MIGRATION_MODULES={app.rpartition(".")[2]: None for app in APPS},
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        TEMPLATES=[
            {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
        ],
        ROOT_URLCONF=type("Urls", (), {"urlpatterns": urls}),
        LMS_ROOT_URL=f"http://127.0.0.1:{server.server_port}",
        PLATFORM_NAME="Open edX",
        USAGE_ID_PATTERN=r"(?P<usage_id>[^/]+)",
        DEBUG_PROPAGATE_EXCEPTIONS=True,
    )
    django.setup()
    from django.core.management import call_command
    from django.core.wsgi import WSGIHandler

    call_command("migrate", run_syncdb=True, verbosity=0)
    config = add_block(tool, urls)
    WSGIHandler.request_class.user = None
    server.set_app(WSGIHandler())
    print(settings.LMS_ROOT_URL, config.lti_1p3_client_id, config.passport_id, flush=True)
    server.serve_forever()


def add_block(tool, urls):
    from django.contrib.auth.models import User
    from django.http import JsonResponse
    from django.urls import include, path
    from lti_consumer.data import Lti1p3LaunchData
    from lti_consumer.models import LtiConfiguration
    from lti_consumer.plugin import compat, views
    from opaque_keys.edx.keys import UsageKey

    marks, users = {}, [User.objects.create(username=name) for name in PEOPLE]
    block = SimpleNamespace(
        **dict.fromkeys(("has_score", "accept_grades_past_due"), True),
        **dict.fromkeys(("weight", "display_name", "context_id"), 1),
        lti_1p3_passport_id=None,
        scope_ids=SimpleNamespace(usage_id=BLOCK),
        is_past_due=lambda: False,
        max_score=lambda: 1,
        set_user_module_score=lambda user, score, *_: marks.update({user: score}),
    )
    compat.load_enough_xblock = compat.load_block_as_user = lambda _: block
    compat.save_xblock = compat.merge_course_forum_roles = views.track_event = lambda *_: None
    compat.user_has_studio_write_access = lambda *_: True
    views.get_lti_pii_sharing_state_for_course = lambda _: True
    compat.get_user_from_external_user_id = str
    compat.get_course_members = lambda _: {
        user.id: {"id": user.id, "roles": [PEOPLE[user.username]], **details(user.username)}
        for user in users
    }
    compat.batch_get_or_create_externalids = lambda _: {
        user.id: SimpleNamespace(external_user_id=user.username) for user in users
    }
    config = LtiConfiguration.objects.create(
        version=LtiConfiguration.LTI_1P3,
        config_store=LtiConfiguration.CONFIG_ON_DB,
        location=UsageKey.from_string(BLOCK),
        lti_1p3_oidc_url=f"{tool}/lti/login",
        lti_1p3_launch_url=f"{tool}/lti/launch",
        lti_advantage_deep_linking_launch_url=f"{tool}/lti/launch",
        lti_advantage_deep_linking_enabled=True,
        lti_advantage_enable_nrps=True,
    )
    config.lti_1p3_passport.lti_1p3_tool_keyset_url = f"{tool}/lti/jwks"
    config.lti_1p3_passport.save()

    def start(request, user, kind):
        item = config.ltidlcontentitem_set.first()
        data = Lti1p3LaunchData(user, PEOPLE[user], config.config_id, BLOCK, **details(user))
        data.message_type, data.context_id = kind, COURSE
        data.deep_linking_content_item_id = item and item.id
        return JsonResponse({"login": config.get_lti_consumer().prepare_preflight_url(data)})

    urls.append(path("api/", include("lti_consumer.plugin.urls")))
    urls.append(path("start/<user>/<kind>", start))
    urls.append(path("marks", lambda _: JsonResponse(marks)))
    return config


def details(user):
    return {"name": user.title(), "email": f"{user}@example.edu"}


if __name__ == "__main__":
    main(*sys.argv[1:])
