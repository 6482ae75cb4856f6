from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.exceptions import NotFound
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in
from arena.accounts.models import Token
from arena.accounts.services import issue_token
from arena.web.api import valid
from arena.web.converters import ID_PATTERN


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "created_at", "expires_at", "bot"]
        read_only_fields = ["created_at"]


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="Shown only now.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class TokenViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Token]):
    """Your API tokens."""

    queryset = Token.objects.none()
    serializer_class = TokenSerializer
    permission_classes = [IsAuthenticated]
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[Token]:
        return signed_in(self.request).tokens.all()

    def perform_destroy(self, token: Token) -> None:
        if not token.delete()[0]:  # another request was first
            raise NotFound

    @extend_schema(responses={201: NewTokenSerializer})
    def create(self, request: Request) -> Response:
        """Makes a token. One that is made with an expiring token expires no later than that."""
        sent = valid(TokenSerializer(data=request.data))
        if isinstance(request.auth, Token) and (latest := request.auth.expires_at):
            sent["expires_at"] = min(sent.get("expires_at") or latest, latest)
        token, secret = issue_token(signed_in(request), **sent)
        return Response({**TokenSerializer(token).data, "token": secret}, 201)
