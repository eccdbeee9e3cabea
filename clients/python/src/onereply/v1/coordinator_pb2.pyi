from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ArriveOutcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ARRIVE_OUTCOME_UNSPECIFIED: _ClassVar[ArriveOutcome]
    ARRIVE_OUTCOME_ACCEPTED: _ClassVar[ArriveOutcome]
    ARRIVE_OUTCOME_DUPLICATE: _ClassVar[ArriveOutcome]

class AcquireOutcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACQUIRE_OUTCOME_UNSPECIFIED: _ClassVar[AcquireOutcome]
    ACQUIRE_OUTCOME_ACQUIRED: _ClassVar[AcquireOutcome]
    ACQUIRE_OUTCOME_IDLE: _ClassVar[AcquireOutcome]
    ACQUIRE_OUTCOME_NOT_DUE: _ClassVar[AcquireOutcome]
    ACQUIRE_OUTCOME_HELD: _ClassVar[AcquireOutcome]
    ACQUIRE_OUTCOME_PAUSED: _ClassVar[AcquireOutcome]

class TurnStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TURN_STATUS_UNSPECIFIED: _ClassVar[TurnStatus]
    TURN_STATUS_CURRENT: _ClassVar[TurnStatus]
    TURN_STATUS_STALE: _ClassVar[TurnStatus]
    TURN_STATUS_LOST: _ClassVar[TurnStatus]
    TURN_STATUS_DONE: _ClassVar[TurnStatus]

class CommitOutcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    COMMIT_OUTCOME_UNSPECIFIED: _ClassVar[CommitOutcome]
    COMMIT_OUTCOME_COMMITTED: _ClassVar[CommitOutcome]
    COMMIT_OUTCOME_STALE: _ClassVar[CommitOutcome]
    COMMIT_OUTCOME_LOST: _ClassVar[CommitOutcome]
ARRIVE_OUTCOME_UNSPECIFIED: ArriveOutcome
ARRIVE_OUTCOME_ACCEPTED: ArriveOutcome
ARRIVE_OUTCOME_DUPLICATE: ArriveOutcome
ACQUIRE_OUTCOME_UNSPECIFIED: AcquireOutcome
ACQUIRE_OUTCOME_ACQUIRED: AcquireOutcome
ACQUIRE_OUTCOME_IDLE: AcquireOutcome
ACQUIRE_OUTCOME_NOT_DUE: AcquireOutcome
ACQUIRE_OUTCOME_HELD: AcquireOutcome
ACQUIRE_OUTCOME_PAUSED: AcquireOutcome
TURN_STATUS_UNSPECIFIED: TurnStatus
TURN_STATUS_CURRENT: TurnStatus
TURN_STATUS_STALE: TurnStatus
TURN_STATUS_LOST: TurnStatus
TURN_STATUS_DONE: TurnStatus
COMMIT_OUTCOME_UNSPECIFIED: CommitOutcome
COMMIT_OUTCOME_COMMITTED: CommitOutcome
COMMIT_OUTCOME_STALE: CommitOutcome
COMMIT_OUTCOME_LOST: CommitOutcome

class Content(_message.Message):
    __slots__ = ("text", "data")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    text: str
    data: bytes
    def __init__(self, text: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class Policy(_message.Message):
    __slots__ = ("debounce", "max_wait", "max_restarts")
    DEBOUNCE_FIELD_NUMBER: _ClassVar[int]
    MAX_WAIT_FIELD_NUMBER: _ClassVar[int]
    MAX_RESTARTS_FIELD_NUMBER: _ClassVar[int]
    debounce: _duration_pb2.Duration
    max_wait: _duration_pb2.Duration
    max_restarts: int
    def __init__(self, debounce: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., max_wait: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., max_restarts: _Optional[int] = ...) -> None: ...

class ArriveRequest(_message.Message):
    __slots__ = ("bot", "conversation", "message_id", "content", "order", "edit", "policy")
    BOT_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_ID_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    EDIT_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    bot: str
    conversation: str
    message_id: str
    content: Content
    order: int
    edit: int
    policy: Policy
    def __init__(self, bot: _Optional[str] = ..., conversation: _Optional[str] = ..., message_id: _Optional[str] = ..., content: _Optional[_Union[Content, _Mapping]] = ..., order: _Optional[int] = ..., edit: _Optional[int] = ..., policy: _Optional[_Union[Policy, _Mapping]] = ...) -> None: ...

class ArriveResponse(_message.Message):
    __slots__ = ("outcome", "version", "due_at")
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    DUE_AT_FIELD_NUMBER: _ClassVar[int]
    outcome: ArriveOutcome
    version: int
    due_at: _timestamp_pb2.Timestamp
    def __init__(self, outcome: _Optional[_Union[ArriveOutcome, str]] = ..., version: _Optional[int] = ..., due_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class TryAcquireRequest(_message.Message):
    __slots__ = ("bot", "conversation", "holder", "wait", "ttl")
    BOT_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    HOLDER_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    TTL_FIELD_NUMBER: _ClassVar[int]
    bot: str
    conversation: str
    holder: str
    wait: _duration_pb2.Duration
    ttl: _duration_pb2.Duration
    def __init__(self, bot: _Optional[str] = ..., conversation: _Optional[str] = ..., holder: _Optional[str] = ..., wait: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., ttl: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class TryAcquireResponse(_message.Message):
    __slots__ = ("outcome", "turn", "retry_after", "holder")
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_FIELD_NUMBER: _ClassVar[int]
    HOLDER_FIELD_NUMBER: _ClassVar[int]
    outcome: AcquireOutcome
    turn: Turn
    retry_after: _duration_pb2.Duration
    holder: str
    def __init__(self, outcome: _Optional[_Union[AcquireOutcome, str]] = ..., turn: _Optional[_Union[Turn, _Mapping]] = ..., retry_after: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., holder: _Optional[str] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("token", "bot", "conversation", "version", "fence", "messages", "unsent", "sealed", "key", "attempt", "last_attempt", "expires_at")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    FENCE_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    UNSENT_FIELD_NUMBER: _ClassVar[int]
    SEALED_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    LAST_ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    token: str
    bot: str
    conversation: str
    version: int
    fence: int
    messages: _containers.RepeatedCompositeFieldContainer[PendingMessage]
    unsent: _containers.RepeatedCompositeFieldContainer[Part]
    sealed: bool
    key: str
    attempt: int
    last_attempt: bool
    expires_at: _timestamp_pb2.Timestamp
    def __init__(self, token: _Optional[str] = ..., bot: _Optional[str] = ..., conversation: _Optional[str] = ..., version: _Optional[int] = ..., fence: _Optional[int] = ..., messages: _Optional[_Iterable[_Union[PendingMessage, _Mapping]]] = ..., unsent: _Optional[_Iterable[_Union[Part, _Mapping]]] = ..., sealed: bool = ..., key: _Optional[str] = ..., attempt: _Optional[int] = ..., last_attempt: bool = ..., expires_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class PendingMessage(_message.Message):
    __slots__ = ("message_id", "content", "order", "edit", "arrived_at")
    MESSAGE_ID_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    EDIT_FIELD_NUMBER: _ClassVar[int]
    ARRIVED_AT_FIELD_NUMBER: _ClassVar[int]
    message_id: str
    content: Content
    order: int
    edit: int
    arrived_at: _timestamp_pb2.Timestamp
    def __init__(self, message_id: _Optional[str] = ..., content: _Optional[_Union[Content, _Mapping]] = ..., order: _Optional[int] = ..., edit: _Optional[int] = ..., arrived_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Part(_message.Message):
    __slots__ = ("index", "content", "idempotency_key", "maybe_sent")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    IDEMPOTENCY_KEY_FIELD_NUMBER: _ClassVar[int]
    MAYBE_SENT_FIELD_NUMBER: _ClassVar[int]
    index: int
    content: Content
    idempotency_key: str
    maybe_sent: bool
    def __init__(self, index: _Optional[int] = ..., content: _Optional[_Union[Content, _Mapping]] = ..., idempotency_key: _Optional[str] = ..., maybe_sent: bool = ...) -> None: ...

class CheckVersionRequest(_message.Message):
    __slots__ = ("token", "wait", "seal")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    SEAL_FIELD_NUMBER: _ClassVar[int]
    token: str
    wait: _duration_pb2.Duration
    seal: bool
    def __init__(self, token: _Optional[str] = ..., wait: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., seal: bool = ...) -> None: ...

class CheckVersionResponse(_message.Message):
    __slots__ = ("status", "version", "expires_at")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    status: TurnStatus
    version: int
    expires_at: _timestamp_pb2.Timestamp
    def __init__(self, status: _Optional[_Union[TurnStatus, str]] = ..., version: _Optional[int] = ..., expires_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class CommitRequest(_message.Message):
    __slots__ = ("token", "outbox")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    OUTBOX_FIELD_NUMBER: _ClassVar[int]
    token: str
    outbox: _containers.RepeatedCompositeFieldContainer[Content]
    def __init__(self, token: _Optional[str] = ..., outbox: _Optional[_Iterable[_Union[Content, _Mapping]]] = ...) -> None: ...

class CommitResponse(_message.Message):
    __slots__ = ("outcome", "unsent")
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    UNSENT_FIELD_NUMBER: _ClassVar[int]
    outcome: CommitOutcome
    unsent: _containers.RepeatedCompositeFieldContainer[Part]
    def __init__(self, outcome: _Optional[_Union[CommitOutcome, str]] = ..., unsent: _Optional[_Iterable[_Union[Part, _Mapping]]] = ...) -> None: ...

class AckRequest(_message.Message):
    __slots__ = ("token", "sent_count")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    SENT_COUNT_FIELD_NUMBER: _ClassVar[int]
    token: str
    sent_count: int
    def __init__(self, token: _Optional[str] = ..., sent_count: _Optional[int] = ...) -> None: ...

class AckResponse(_message.Message):
    __slots__ = ("status",)
    STATUS_FIELD_NUMBER: _ClassVar[int]
    status: TurnStatus
    def __init__(self, status: _Optional[_Union[TurnStatus, str]] = ...) -> None: ...

class ReleaseRequest(_message.Message):
    __slots__ = ("token", "failure", "retry_after")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_FIELD_NUMBER: _ClassVar[int]
    token: str
    failure: Failure
    retry_after: _duration_pb2.Duration
    def __init__(self, token: _Optional[str] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ..., retry_after: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class Failure(_message.Message):
    __slots__ = ("message", "permanent")
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    PERMANENT_FIELD_NUMBER: _ClassVar[int]
    message: str
    permanent: bool
    def __init__(self, message: _Optional[str] = ..., permanent: bool = ...) -> None: ...

class ReleaseResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ControlRequest(_message.Message):
    __slots__ = ("bot", "conversation", "request_id", "typing", "flush", "retract", "pause", "resume", "discard")
    BOT_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    TYPING_FIELD_NUMBER: _ClassVar[int]
    FLUSH_FIELD_NUMBER: _ClassVar[int]
    RETRACT_FIELD_NUMBER: _ClassVar[int]
    PAUSE_FIELD_NUMBER: _ClassVar[int]
    RESUME_FIELD_NUMBER: _ClassVar[int]
    DISCARD_FIELD_NUMBER: _ClassVar[int]
    bot: str
    conversation: str
    request_id: str
    typing: TypingAction
    flush: FlushAction
    retract: RetractAction
    pause: PauseAction
    resume: ResumeAction
    discard: DiscardAction
    def __init__(self, bot: _Optional[str] = ..., conversation: _Optional[str] = ..., request_id: _Optional[str] = ..., typing: _Optional[_Union[TypingAction, _Mapping]] = ..., flush: _Optional[_Union[FlushAction, _Mapping]] = ..., retract: _Optional[_Union[RetractAction, _Mapping]] = ..., pause: _Optional[_Union[PauseAction, _Mapping]] = ..., resume: _Optional[_Union[ResumeAction, _Mapping]] = ..., discard: _Optional[_Union[DiscardAction, _Mapping]] = ...) -> None: ...

class TypingAction(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class FlushAction(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RetractAction(_message.Message):
    __slots__ = ("message_id",)
    MESSAGE_ID_FIELD_NUMBER: _ClassVar[int]
    message_id: str
    def __init__(self, message_id: _Optional[str] = ...) -> None: ...

class PauseAction(_message.Message):
    __slots__ = ("duration",)
    DURATION_FIELD_NUMBER: _ClassVar[int]
    duration: _duration_pb2.Duration
    def __init__(self, duration: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class ResumeAction(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DiscardAction(_message.Message):
    __slots__ = ("through_version",)
    THROUGH_VERSION_FIELD_NUMBER: _ClassVar[int]
    through_version: int
    def __init__(self, through_version: _Optional[int] = ...) -> None: ...

class ControlResponse(_message.Message):
    __slots__ = ("version",)
    VERSION_FIELD_NUMBER: _ClassVar[int]
    version: int
    def __init__(self, version: _Optional[int] = ...) -> None: ...

class BatchRequest(_message.Message):
    __slots__ = ("calls",)
    CALLS_FIELD_NUMBER: _ClassVar[int]
    calls: _containers.RepeatedCompositeFieldContainer[Call]
    def __init__(self, calls: _Optional[_Iterable[_Union[Call, _Mapping]]] = ...) -> None: ...

class Call(_message.Message):
    __slots__ = ("id", "arrive", "try_acquire", "check_version", "commit", "ack", "release", "control", "stop_waiting")
    ID_FIELD_NUMBER: _ClassVar[int]
    ARRIVE_FIELD_NUMBER: _ClassVar[int]
    TRY_ACQUIRE_FIELD_NUMBER: _ClassVar[int]
    CHECK_VERSION_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    ACK_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    CONTROL_FIELD_NUMBER: _ClassVar[int]
    STOP_WAITING_FIELD_NUMBER: _ClassVar[int]
    id: int
    arrive: ArriveRequest
    try_acquire: TryAcquireRequest
    check_version: CheckVersionRequest
    commit: CommitRequest
    ack: AckRequest
    release: ReleaseRequest
    control: ControlRequest
    stop_waiting: StopWaiting
    def __init__(self, id: _Optional[int] = ..., arrive: _Optional[_Union[ArriveRequest, _Mapping]] = ..., try_acquire: _Optional[_Union[TryAcquireRequest, _Mapping]] = ..., check_version: _Optional[_Union[CheckVersionRequest, _Mapping]] = ..., commit: _Optional[_Union[CommitRequest, _Mapping]] = ..., ack: _Optional[_Union[AckRequest, _Mapping]] = ..., release: _Optional[_Union[ReleaseRequest, _Mapping]] = ..., control: _Optional[_Union[ControlRequest, _Mapping]] = ..., stop_waiting: _Optional[_Union[StopWaiting, _Mapping]] = ...) -> None: ...

class StopWaiting(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class BatchResponse(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[Answer]
    def __init__(self, answers: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("id", "arrive", "try_acquire", "check_version", "commit", "ack", "release", "control", "error")
    ID_FIELD_NUMBER: _ClassVar[int]
    ARRIVE_FIELD_NUMBER: _ClassVar[int]
    TRY_ACQUIRE_FIELD_NUMBER: _ClassVar[int]
    CHECK_VERSION_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    ACK_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    CONTROL_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    id: int
    arrive: ArriveResponse
    try_acquire: TryAcquireResponse
    check_version: CheckVersionResponse
    commit: CommitResponse
    ack: AckResponse
    release: ReleaseResponse
    control: ControlResponse
    error: CallError
    def __init__(self, id: _Optional[int] = ..., arrive: _Optional[_Union[ArriveResponse, _Mapping]] = ..., try_acquire: _Optional[_Union[TryAcquireResponse, _Mapping]] = ..., check_version: _Optional[_Union[CheckVersionResponse, _Mapping]] = ..., commit: _Optional[_Union[CommitResponse, _Mapping]] = ..., ack: _Optional[_Union[AckResponse, _Mapping]] = ..., release: _Optional[_Union[ReleaseResponse, _Mapping]] = ..., control: _Optional[_Union[ControlResponse, _Mapping]] = ..., error: _Optional[_Union[CallError, _Mapping]] = ...) -> None: ...

class CallError(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: int
    message: str
    def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ...) -> None: ...
