import * as $protobuf from "protobufjs/minimal";

/** Namespace onereply. */
export namespace onereply {

    /** Namespace v1. */
    namespace v1 {

        /**
         * Properties of a Content.
         * @deprecated Use onereply.v1.Content.$Properties instead.
         */
        interface IContent extends onereply.v1.Content.$Properties {
        }

        /** Represents a Content. */
        class Content {

            /**
             * Constructs a new Content.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.Content.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Content text. */
            text: string;

            /** Content data. */
            data: Uint8Array;

            /**
             * Encodes the specified Content message. Does not implicitly {@link onereply.v1.Content.verify|verify} messages.
             * @param message Content message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.Content.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Content message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.Content & onereply.v1.Content.$Shape} Content
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.Content & onereply.v1.Content.$Shape;
        }

        namespace Content {

            /** Properties of a Content. */
            interface $Properties {

                /** Content text */
                text?: (string|null);

                /** Content data */
                data?: (Uint8Array|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Content. */
            type $Shape = onereply.v1.Content.$Properties;
        }

        /**
         * Properties of a Policy.
         * @deprecated Use onereply.v1.Policy.$Properties instead.
         */
        interface IPolicy extends onereply.v1.Policy.$Properties {
        }

        /** Represents a Policy. */
        class Policy {

            /**
             * Constructs a new Policy.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.Policy.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Policy debounce. */
            debounce?: (google.protobuf.Duration.$Properties|null);

            /** Policy maxWait. */
            maxWait?: (google.protobuf.Duration.$Properties|null);

            /** Policy maxRestarts. */
            maxRestarts?: (number|null);

            /**
             * Encodes the specified Policy message. Does not implicitly {@link onereply.v1.Policy.verify|verify} messages.
             * @param message Policy message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.Policy.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Policy message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.Policy & onereply.v1.Policy.$Shape} Policy
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.Policy & onereply.v1.Policy.$Shape;
        }

        namespace Policy {

            /** Properties of a Policy. */
            interface $Properties {

                /** Policy debounce */
                debounce?: (google.protobuf.Duration.$Properties|null);

                /** Policy maxWait */
                maxWait?: (google.protobuf.Duration.$Properties|null);

                /** Policy maxRestarts */
                maxRestarts?: (number|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Policy. */
            type $Shape = onereply.v1.Policy.$Properties;
        }

        /**
         * Properties of an ArriveRequest.
         * @deprecated Use onereply.v1.ArriveRequest.$Properties instead.
         */
        interface IArriveRequest extends onereply.v1.ArriveRequest.$Properties {
        }

        /** Represents an ArriveRequest. */
        class ArriveRequest {

            /**
             * Constructs a new ArriveRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.ArriveRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** ArriveRequest bot. */
            bot: string;

            /** ArriveRequest conversation. */
            conversation: string;

            /** ArriveRequest messageId. */
            messageId: string;

            /** ArriveRequest content. */
            content?: (onereply.v1.Content.$Properties|null);

            /** ArriveRequest order. */
            order: number;

            /** ArriveRequest edit. */
            edit: number;

            /** ArriveRequest policy. */
            policy?: (onereply.v1.Policy.$Properties|null);

            /**
             * Encodes the specified ArriveRequest message. Does not implicitly {@link onereply.v1.ArriveRequest.verify|verify} messages.
             * @param message ArriveRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.ArriveRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes an ArriveRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.ArriveRequest & onereply.v1.ArriveRequest.$Shape} ArriveRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.ArriveRequest & onereply.v1.ArriveRequest.$Shape;
        }

        namespace ArriveRequest {

            /** Properties of an ArriveRequest. */
            interface $Properties {

                /** ArriveRequest bot */
                bot?: (string|null);

                /** ArriveRequest conversation */
                conversation?: (string|null);

                /** ArriveRequest messageId */
                messageId?: (string|null);

                /** ArriveRequest content */
                content?: (onereply.v1.Content.$Properties|null);

                /** ArriveRequest order */
                order?: (number|null);

                /** ArriveRequest edit */
                edit?: (number|null);

                /** ArriveRequest policy */
                policy?: (onereply.v1.Policy.$Properties|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of an ArriveRequest. */
            type $Shape = onereply.v1.ArriveRequest.$Properties;
        }

        /** ArriveOutcome enum. */
        enum ArriveOutcome {

            /** ARRIVE_OUTCOME_UNSPECIFIED value */
            ARRIVE_OUTCOME_UNSPECIFIED = 0,

            /** ARRIVE_OUTCOME_ACCEPTED value */
            ARRIVE_OUTCOME_ACCEPTED = 1,

            /** ARRIVE_OUTCOME_DUPLICATE value */
            ARRIVE_OUTCOME_DUPLICATE = 2
        }

        /**
         * Properties of an ArriveResponse.
         * @deprecated Use onereply.v1.ArriveResponse.$Properties instead.
         */
        interface IArriveResponse extends onereply.v1.ArriveResponse.$Properties {
        }

        /** Represents an ArriveResponse. */
        class ArriveResponse {

            /**
             * Constructs a new ArriveResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.ArriveResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** ArriveResponse outcome. */
            outcome: onereply.v1.ArriveOutcome;

            /** ArriveResponse version. */
            version: number;

            /** ArriveResponse dueAt. */
            dueAt?: (google.protobuf.Timestamp.$Properties|null);

            /**
             * Encodes the specified ArriveResponse message. Does not implicitly {@link onereply.v1.ArriveResponse.verify|verify} messages.
             * @param message ArriveResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.ArriveResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes an ArriveResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.ArriveResponse & onereply.v1.ArriveResponse.$Shape} ArriveResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.ArriveResponse & onereply.v1.ArriveResponse.$Shape;
        }

        namespace ArriveResponse {

            /** Properties of an ArriveResponse. */
            interface $Properties {

                /** ArriveResponse outcome */
                outcome?: (onereply.v1.ArriveOutcome|null);

                /** ArriveResponse version */
                version?: (number|null);

                /** ArriveResponse dueAt */
                dueAt?: (google.protobuf.Timestamp.$Properties|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of an ArriveResponse. */
            type $Shape = onereply.v1.ArriveResponse.$Properties;
        }

        /**
         * Properties of a TryAcquireRequest.
         * @deprecated Use onereply.v1.TryAcquireRequest.$Properties instead.
         */
        interface ITryAcquireRequest extends onereply.v1.TryAcquireRequest.$Properties {
        }

        /** Represents a TryAcquireRequest. */
        class TryAcquireRequest {

            /**
             * Constructs a new TryAcquireRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.TryAcquireRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** TryAcquireRequest bot. */
            bot: string;

            /** TryAcquireRequest conversation. */
            conversation: string;

            /** TryAcquireRequest holder. */
            holder: string;

            /** TryAcquireRequest wait. */
            wait?: (google.protobuf.Duration.$Properties|null);

            /** TryAcquireRequest ttl. */
            ttl?: (google.protobuf.Duration.$Properties|null);

            /**
             * Encodes the specified TryAcquireRequest message. Does not implicitly {@link onereply.v1.TryAcquireRequest.verify|verify} messages.
             * @param message TryAcquireRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.TryAcquireRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a TryAcquireRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.TryAcquireRequest & onereply.v1.TryAcquireRequest.$Shape} TryAcquireRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.TryAcquireRequest & onereply.v1.TryAcquireRequest.$Shape;
        }

        namespace TryAcquireRequest {

            /** Properties of a TryAcquireRequest. */
            interface $Properties {

                /** TryAcquireRequest bot */
                bot?: (string|null);

                /** TryAcquireRequest conversation */
                conversation?: (string|null);

                /** TryAcquireRequest holder */
                holder?: (string|null);

                /** TryAcquireRequest wait */
                wait?: (google.protobuf.Duration.$Properties|null);

                /** TryAcquireRequest ttl */
                ttl?: (google.protobuf.Duration.$Properties|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a TryAcquireRequest. */
            type $Shape = onereply.v1.TryAcquireRequest.$Properties;
        }

        /** AcquireOutcome enum. */
        enum AcquireOutcome {

            /** ACQUIRE_OUTCOME_UNSPECIFIED value */
            ACQUIRE_OUTCOME_UNSPECIFIED = 0,

            /** ACQUIRE_OUTCOME_ACQUIRED value */
            ACQUIRE_OUTCOME_ACQUIRED = 1,

            /** ACQUIRE_OUTCOME_IDLE value */
            ACQUIRE_OUTCOME_IDLE = 2,

            /** ACQUIRE_OUTCOME_NOT_DUE value */
            ACQUIRE_OUTCOME_NOT_DUE = 3,

            /** ACQUIRE_OUTCOME_HELD value */
            ACQUIRE_OUTCOME_HELD = 4,

            /** ACQUIRE_OUTCOME_PAUSED value */
            ACQUIRE_OUTCOME_PAUSED = 5
        }

        /**
         * Properties of a TryAcquireResponse.
         * @deprecated Use onereply.v1.TryAcquireResponse.$Properties instead.
         */
        interface ITryAcquireResponse extends onereply.v1.TryAcquireResponse.$Properties {
        }

        /** Represents a TryAcquireResponse. */
        class TryAcquireResponse {

            /**
             * Constructs a new TryAcquireResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.TryAcquireResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** TryAcquireResponse outcome. */
            outcome: onereply.v1.AcquireOutcome;

            /** TryAcquireResponse turn. */
            turn?: (onereply.v1.Turn.$Properties|null);

            /** TryAcquireResponse retryAfter. */
            retryAfter?: (google.protobuf.Duration.$Properties|null);

            /** TryAcquireResponse holder. */
            holder: string;

            /**
             * Encodes the specified TryAcquireResponse message. Does not implicitly {@link onereply.v1.TryAcquireResponse.verify|verify} messages.
             * @param message TryAcquireResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.TryAcquireResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a TryAcquireResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.TryAcquireResponse & onereply.v1.TryAcquireResponse.$Shape} TryAcquireResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.TryAcquireResponse & onereply.v1.TryAcquireResponse.$Shape;
        }

        namespace TryAcquireResponse {

            /** Properties of a TryAcquireResponse. */
            interface $Properties {

                /** TryAcquireResponse outcome */
                outcome?: (onereply.v1.AcquireOutcome|null);

                /** TryAcquireResponse turn */
                turn?: (onereply.v1.Turn.$Properties|null);

                /** TryAcquireResponse retryAfter */
                retryAfter?: (google.protobuf.Duration.$Properties|null);

                /** TryAcquireResponse holder */
                holder?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a TryAcquireResponse. */
            type $Shape = onereply.v1.TryAcquireResponse.$Properties;
        }

        /**
         * Properties of a Turn.
         * @deprecated Use onereply.v1.Turn.$Properties instead.
         */
        interface ITurn extends onereply.v1.Turn.$Properties {
        }

        /** Represents a Turn. */
        class Turn {

            /**
             * Constructs a new Turn.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.Turn.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Turn token. */
            token: string;

            /** Turn bot. */
            bot: string;

            /** Turn conversation. */
            conversation: string;

            /** Turn version. */
            version: number;

            /** Turn fence. */
            fence: number;

            /** Turn messages. */
            messages: onereply.v1.PendingMessage.$Properties[];

            /** Turn unsent. */
            unsent: onereply.v1.Part.$Properties[];

            /** Turn sealed. */
            sealed: boolean;

            /** Turn key. */
            key: string;

            /** Turn attempt. */
            attempt: number;

            /** Turn lastAttempt. */
            lastAttempt: boolean;

            /** Turn expiresAt. */
            expiresAt?: (google.protobuf.Timestamp.$Properties|null);

            /**
             * Encodes the specified Turn message. Does not implicitly {@link onereply.v1.Turn.verify|verify} messages.
             * @param message Turn message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.Turn.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Turn message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.Turn & onereply.v1.Turn.$Shape} Turn
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.Turn & onereply.v1.Turn.$Shape;
        }

        namespace Turn {

            /** Properties of a Turn. */
            interface $Properties {

                /** Turn token */
                token?: (string|null);

                /** Turn bot */
                bot?: (string|null);

                /** Turn conversation */
                conversation?: (string|null);

                /** Turn version */
                version?: (number|null);

                /** Turn fence */
                fence?: (number|null);

                /** Turn messages */
                messages?: (onereply.v1.PendingMessage.$Properties[]|null);

                /** Turn unsent */
                unsent?: (onereply.v1.Part.$Properties[]|null);

                /** Turn sealed */
                sealed?: (boolean|null);

                /** Turn key */
                key?: (string|null);

                /** Turn attempt */
                attempt?: (number|null);

                /** Turn lastAttempt */
                lastAttempt?: (boolean|null);

                /** Turn expiresAt */
                expiresAt?: (google.protobuf.Timestamp.$Properties|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Turn. */
            type $Shape = onereply.v1.Turn.$Properties;
        }

        /**
         * Properties of a PendingMessage.
         * @deprecated Use onereply.v1.PendingMessage.$Properties instead.
         */
        interface IPendingMessage extends onereply.v1.PendingMessage.$Properties {
        }

        /** Represents a PendingMessage. */
        class PendingMessage {

            /**
             * Constructs a new PendingMessage.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.PendingMessage.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** PendingMessage messageId. */
            messageId: string;

            /** PendingMessage content. */
            content?: (onereply.v1.Content.$Properties|null);

            /** PendingMessage order. */
            order: number;

            /** PendingMessage edit. */
            edit: number;

            /** PendingMessage arrivedAt. */
            arrivedAt?: (google.protobuf.Timestamp.$Properties|null);

            /**
             * Encodes the specified PendingMessage message. Does not implicitly {@link onereply.v1.PendingMessage.verify|verify} messages.
             * @param message PendingMessage message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.PendingMessage.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a PendingMessage message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.PendingMessage & onereply.v1.PendingMessage.$Shape} PendingMessage
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.PendingMessage & onereply.v1.PendingMessage.$Shape;
        }

        namespace PendingMessage {

            /** Properties of a PendingMessage. */
            interface $Properties {

                /** PendingMessage messageId */
                messageId?: (string|null);

                /** PendingMessage content */
                content?: (onereply.v1.Content.$Properties|null);

                /** PendingMessage order */
                order?: (number|null);

                /** PendingMessage edit */
                edit?: (number|null);

                /** PendingMessage arrivedAt */
                arrivedAt?: (google.protobuf.Timestamp.$Properties|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a PendingMessage. */
            type $Shape = onereply.v1.PendingMessage.$Properties;
        }

        /**
         * Properties of a Part.
         * @deprecated Use onereply.v1.Part.$Properties instead.
         */
        interface IPart extends onereply.v1.Part.$Properties {
        }

        /** Represents a Part. */
        class Part {

            /**
             * Constructs a new Part.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.Part.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Part index. */
            index: number;

            /** Part content. */
            content?: (onereply.v1.Content.$Properties|null);

            /** Part idempotencyKey. */
            idempotencyKey: string;

            /** Part maybeSent. */
            maybeSent: boolean;

            /**
             * Encodes the specified Part message. Does not implicitly {@link onereply.v1.Part.verify|verify} messages.
             * @param message Part message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.Part.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Part message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.Part & onereply.v1.Part.$Shape} Part
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.Part & onereply.v1.Part.$Shape;
        }

        namespace Part {

            /** Properties of a Part. */
            interface $Properties {

                /** Part index */
                index?: (number|null);

                /** Part content */
                content?: (onereply.v1.Content.$Properties|null);

                /** Part idempotencyKey */
                idempotencyKey?: (string|null);

                /** Part maybeSent */
                maybeSent?: (boolean|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Part. */
            type $Shape = onereply.v1.Part.$Properties;
        }

        /**
         * Properties of a CheckVersionRequest.
         * @deprecated Use onereply.v1.CheckVersionRequest.$Properties instead.
         */
        interface ICheckVersionRequest extends onereply.v1.CheckVersionRequest.$Properties {
        }

        /** Represents a CheckVersionRequest. */
        class CheckVersionRequest {

            /**
             * Constructs a new CheckVersionRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.CheckVersionRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** CheckVersionRequest token. */
            token: string;

            /** CheckVersionRequest wait. */
            wait?: (google.protobuf.Duration.$Properties|null);

            /** CheckVersionRequest seal. */
            seal: boolean;

            /**
             * Encodes the specified CheckVersionRequest message. Does not implicitly {@link onereply.v1.CheckVersionRequest.verify|verify} messages.
             * @param message CheckVersionRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.CheckVersionRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a CheckVersionRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.CheckVersionRequest & onereply.v1.CheckVersionRequest.$Shape} CheckVersionRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.CheckVersionRequest & onereply.v1.CheckVersionRequest.$Shape;
        }

        namespace CheckVersionRequest {

            /** Properties of a CheckVersionRequest. */
            interface $Properties {

                /** CheckVersionRequest token */
                token?: (string|null);

                /** CheckVersionRequest wait */
                wait?: (google.protobuf.Duration.$Properties|null);

                /** CheckVersionRequest seal */
                seal?: (boolean|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a CheckVersionRequest. */
            type $Shape = onereply.v1.CheckVersionRequest.$Properties;
        }

        /** TurnStatus enum. */
        enum TurnStatus {

            /** TURN_STATUS_UNSPECIFIED value */
            TURN_STATUS_UNSPECIFIED = 0,

            /** TURN_STATUS_CURRENT value */
            TURN_STATUS_CURRENT = 1,

            /** TURN_STATUS_STALE value */
            TURN_STATUS_STALE = 2,

            /** TURN_STATUS_LOST value */
            TURN_STATUS_LOST = 3,

            /** TURN_STATUS_DONE value */
            TURN_STATUS_DONE = 4
        }

        /**
         * Properties of a CheckVersionResponse.
         * @deprecated Use onereply.v1.CheckVersionResponse.$Properties instead.
         */
        interface ICheckVersionResponse extends onereply.v1.CheckVersionResponse.$Properties {
        }

        /** Represents a CheckVersionResponse. */
        class CheckVersionResponse {

            /**
             * Constructs a new CheckVersionResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.CheckVersionResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** CheckVersionResponse status. */
            status: onereply.v1.TurnStatus;

            /** CheckVersionResponse version. */
            version: number;

            /** CheckVersionResponse expiresAt. */
            expiresAt?: (google.protobuf.Timestamp.$Properties|null);

            /**
             * Encodes the specified CheckVersionResponse message. Does not implicitly {@link onereply.v1.CheckVersionResponse.verify|verify} messages.
             * @param message CheckVersionResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.CheckVersionResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a CheckVersionResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.CheckVersionResponse & onereply.v1.CheckVersionResponse.$Shape} CheckVersionResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.CheckVersionResponse & onereply.v1.CheckVersionResponse.$Shape;
        }

        namespace CheckVersionResponse {

            /** Properties of a CheckVersionResponse. */
            interface $Properties {

                /** CheckVersionResponse status */
                status?: (onereply.v1.TurnStatus|null);

                /** CheckVersionResponse version */
                version?: (number|null);

                /** CheckVersionResponse expiresAt */
                expiresAt?: (google.protobuf.Timestamp.$Properties|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a CheckVersionResponse. */
            type $Shape = onereply.v1.CheckVersionResponse.$Properties;
        }

        /**
         * Properties of a CommitRequest.
         * @deprecated Use onereply.v1.CommitRequest.$Properties instead.
         */
        interface ICommitRequest extends onereply.v1.CommitRequest.$Properties {
        }

        /** Represents a CommitRequest. */
        class CommitRequest {

            /**
             * Constructs a new CommitRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.CommitRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** CommitRequest token. */
            token: string;

            /** CommitRequest outbox. */
            outbox: onereply.v1.Content.$Properties[];

            /**
             * Encodes the specified CommitRequest message. Does not implicitly {@link onereply.v1.CommitRequest.verify|verify} messages.
             * @param message CommitRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.CommitRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a CommitRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.CommitRequest & onereply.v1.CommitRequest.$Shape} CommitRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.CommitRequest & onereply.v1.CommitRequest.$Shape;
        }

        namespace CommitRequest {

            /** Properties of a CommitRequest. */
            interface $Properties {

                /** CommitRequest token */
                token?: (string|null);

                /** CommitRequest outbox */
                outbox?: (onereply.v1.Content.$Properties[]|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a CommitRequest. */
            type $Shape = onereply.v1.CommitRequest.$Properties;
        }

        /** CommitOutcome enum. */
        enum CommitOutcome {

            /** COMMIT_OUTCOME_UNSPECIFIED value */
            COMMIT_OUTCOME_UNSPECIFIED = 0,

            /** COMMIT_OUTCOME_COMMITTED value */
            COMMIT_OUTCOME_COMMITTED = 1,

            /** COMMIT_OUTCOME_STALE value */
            COMMIT_OUTCOME_STALE = 2,

            /** COMMIT_OUTCOME_LOST value */
            COMMIT_OUTCOME_LOST = 3
        }

        /**
         * Properties of a CommitResponse.
         * @deprecated Use onereply.v1.CommitResponse.$Properties instead.
         */
        interface ICommitResponse extends onereply.v1.CommitResponse.$Properties {
        }

        /** Represents a CommitResponse. */
        class CommitResponse {

            /**
             * Constructs a new CommitResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.CommitResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** CommitResponse outcome. */
            outcome: onereply.v1.CommitOutcome;

            /** CommitResponse unsent. */
            unsent: onereply.v1.Part.$Properties[];

            /**
             * Encodes the specified CommitResponse message. Does not implicitly {@link onereply.v1.CommitResponse.verify|verify} messages.
             * @param message CommitResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.CommitResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a CommitResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.CommitResponse & onereply.v1.CommitResponse.$Shape} CommitResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.CommitResponse & onereply.v1.CommitResponse.$Shape;
        }

        namespace CommitResponse {

            /** Properties of a CommitResponse. */
            interface $Properties {

                /** CommitResponse outcome */
                outcome?: (onereply.v1.CommitOutcome|null);

                /** CommitResponse unsent */
                unsent?: (onereply.v1.Part.$Properties[]|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a CommitResponse. */
            type $Shape = onereply.v1.CommitResponse.$Properties;
        }

        /**
         * Properties of an AckRequest.
         * @deprecated Use onereply.v1.AckRequest.$Properties instead.
         */
        interface IAckRequest extends onereply.v1.AckRequest.$Properties {
        }

        /** Represents an AckRequest. */
        class AckRequest {

            /**
             * Constructs a new AckRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.AckRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** AckRequest token. */
            token: string;

            /** AckRequest sentCount. */
            sentCount: number;

            /**
             * Encodes the specified AckRequest message. Does not implicitly {@link onereply.v1.AckRequest.verify|verify} messages.
             * @param message AckRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.AckRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes an AckRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.AckRequest & onereply.v1.AckRequest.$Shape} AckRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.AckRequest & onereply.v1.AckRequest.$Shape;
        }

        namespace AckRequest {

            /** Properties of an AckRequest. */
            interface $Properties {

                /** AckRequest token */
                token?: (string|null);

                /** AckRequest sentCount */
                sentCount?: (number|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of an AckRequest. */
            type $Shape = onereply.v1.AckRequest.$Properties;
        }

        /**
         * Properties of an AckResponse.
         * @deprecated Use onereply.v1.AckResponse.$Properties instead.
         */
        interface IAckResponse extends onereply.v1.AckResponse.$Properties {
        }

        /** Represents an AckResponse. */
        class AckResponse {

            /**
             * Constructs a new AckResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.AckResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** AckResponse status. */
            status: onereply.v1.TurnStatus;

            /**
             * Encodes the specified AckResponse message. Does not implicitly {@link onereply.v1.AckResponse.verify|verify} messages.
             * @param message AckResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.AckResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes an AckResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.AckResponse & onereply.v1.AckResponse.$Shape} AckResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.AckResponse & onereply.v1.AckResponse.$Shape;
        }

        namespace AckResponse {

            /** Properties of an AckResponse. */
            interface $Properties {

                /** AckResponse status */
                status?: (onereply.v1.TurnStatus|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of an AckResponse. */
            type $Shape = onereply.v1.AckResponse.$Properties;
        }

        /**
         * Properties of a ReleaseRequest.
         * @deprecated Use onereply.v1.ReleaseRequest.$Properties instead.
         */
        interface IReleaseRequest extends onereply.v1.ReleaseRequest.$Properties {
        }

        /** Represents a ReleaseRequest. */
        class ReleaseRequest {

            /**
             * Constructs a new ReleaseRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.ReleaseRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** ReleaseRequest token. */
            token: string;

            /** ReleaseRequest failure. */
            failure?: (onereply.v1.Failure.$Properties|null);

            /** ReleaseRequest retryAfter. */
            retryAfter?: (google.protobuf.Duration.$Properties|null);

            /**
             * Encodes the specified ReleaseRequest message. Does not implicitly {@link onereply.v1.ReleaseRequest.verify|verify} messages.
             * @param message ReleaseRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.ReleaseRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a ReleaseRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.ReleaseRequest & onereply.v1.ReleaseRequest.$Shape} ReleaseRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.ReleaseRequest & onereply.v1.ReleaseRequest.$Shape;
        }

        namespace ReleaseRequest {

            /** Properties of a ReleaseRequest. */
            interface $Properties {

                /** ReleaseRequest token */
                token?: (string|null);

                /** ReleaseRequest failure */
                failure?: (onereply.v1.Failure.$Properties|null);

                /** ReleaseRequest retryAfter */
                retryAfter?: (google.protobuf.Duration.$Properties|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a ReleaseRequest. */
            type $Shape = onereply.v1.ReleaseRequest.$Properties;
        }

        /**
         * Properties of a Failure.
         * @deprecated Use onereply.v1.Failure.$Properties instead.
         */
        interface IFailure extends onereply.v1.Failure.$Properties {
        }

        /** Represents a Failure. */
        class Failure {

            /**
             * Constructs a new Failure.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.Failure.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Failure message. */
            message: string;

            /** Failure permanent. */
            permanent: boolean;

            /**
             * Encodes the specified Failure message. Does not implicitly {@link onereply.v1.Failure.verify|verify} messages.
             * @param message Failure message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.Failure.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Failure message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.Failure & onereply.v1.Failure.$Shape} Failure
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.Failure & onereply.v1.Failure.$Shape;
        }

        namespace Failure {

            /** Properties of a Failure. */
            interface $Properties {

                /** Failure message */
                message?: (string|null);

                /** Failure permanent */
                permanent?: (boolean|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Failure. */
            type $Shape = onereply.v1.Failure.$Properties;
        }

        /**
         * Properties of a ReleaseResponse.
         * @deprecated Use onereply.v1.ReleaseResponse.$Properties instead.
         */
        interface IReleaseResponse extends onereply.v1.ReleaseResponse.$Properties {
        }

        /** Represents a ReleaseResponse. */
        class ReleaseResponse {

            /**
             * Constructs a new ReleaseResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.ReleaseResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /**
             * Encodes the specified ReleaseResponse message. Does not implicitly {@link onereply.v1.ReleaseResponse.verify|verify} messages.
             * @param message ReleaseResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.ReleaseResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a ReleaseResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.ReleaseResponse & onereply.v1.ReleaseResponse.$Shape} ReleaseResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.ReleaseResponse & onereply.v1.ReleaseResponse.$Shape;
        }

        namespace ReleaseResponse {

            /** Properties of a ReleaseResponse. */
            interface $Properties {

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a ReleaseResponse. */
            type $Shape = onereply.v1.ReleaseResponse.$Properties;
        }

        /**
         * Properties of a ControlRequest.
         * @deprecated Use onereply.v1.ControlRequest.$Properties instead.
         */
        interface IControlRequest extends onereply.v1.ControlRequest.$Properties {
        }

        /** Represents a ControlRequest. */
        class ControlRequest {

            /**
             * Constructs a new ControlRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.ControlRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** ControlRequest bot. */
            bot: string;

            /** ControlRequest conversation. */
            conversation: string;

            /** ControlRequest requestId. */
            requestId: string;

            /** ControlRequest typing. */
            typing?: (onereply.v1.TypingAction.$Properties|null);

            /** ControlRequest flush. */
            flush?: (onereply.v1.FlushAction.$Properties|null);

            /** ControlRequest retract. */
            retract?: (onereply.v1.RetractAction.$Properties|null);

            /** ControlRequest pause. */
            pause?: (onereply.v1.PauseAction.$Properties|null);

            /** ControlRequest resume. */
            resume?: (onereply.v1.ResumeAction.$Properties|null);

            /** ControlRequest discard. */
            discard?: (onereply.v1.DiscardAction.$Properties|null);

            /** ControlRequest action. */
            action?: ("typing"|"flush"|"retract"|"pause"|"resume"|"discard");

            /**
             * Encodes the specified ControlRequest message. Does not implicitly {@link onereply.v1.ControlRequest.verify|verify} messages.
             * @param message ControlRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.ControlRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a ControlRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.ControlRequest & onereply.v1.ControlRequest.$Shape} ControlRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.ControlRequest & onereply.v1.ControlRequest.$Shape;
        }

        namespace ControlRequest {

            /** Properties of a ControlRequest. */
            interface $Properties {

                /** ControlRequest bot */
                bot?: (string|null);

                /** ControlRequest conversation */
                conversation?: (string|null);

                /** ControlRequest requestId */
                requestId?: (string|null);

                /** ControlRequest typing */
                typing?: (onereply.v1.TypingAction.$Properties|null);

                /** ControlRequest flush */
                flush?: (onereply.v1.FlushAction.$Properties|null);

                /** ControlRequest retract */
                retract?: (onereply.v1.RetractAction.$Properties|null);

                /** ControlRequest pause */
                pause?: (onereply.v1.PauseAction.$Properties|null);

                /** ControlRequest resume */
                resume?: (onereply.v1.ResumeAction.$Properties|null);

                /** ControlRequest discard */
                discard?: (onereply.v1.DiscardAction.$Properties|null);

                /** ControlRequest action */
                action?: ("typing"|"flush"|"retract"|"pause"|"resume"|"discard");

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Narrowed shape of a ControlRequest. */
            type $Shape = {
              bot?: string|null;
              conversation?: string|null;
              requestId?: string|null;
              typing?: onereply.v1.TypingAction.$Shape|null;
              flush?: onereply.v1.FlushAction.$Shape|null;
              retract?: onereply.v1.RetractAction.$Shape|null;
              pause?: onereply.v1.PauseAction.$Shape|null;
              resume?: onereply.v1.ResumeAction.$Shape|null;
              discard?: onereply.v1.DiscardAction.$Shape|null;
              $unknowns?: Uint8Array[];
            } & (
              ({ action?: undefined; typing?: null; flush?: null; retract?: null; pause?: null; resume?: null; discard?: null }|{ action?: "typing"; typing: onereply.v1.TypingAction.$Shape; flush?: null; retract?: null; pause?: null; resume?: null; discard?: null }|{ action?: "flush"; typing?: null; flush: onereply.v1.FlushAction.$Shape; retract?: null; pause?: null; resume?: null; discard?: null }|{ action?: "retract"; typing?: null; flush?: null; retract: onereply.v1.RetractAction.$Shape; pause?: null; resume?: null; discard?: null }|{ action?: "pause"; typing?: null; flush?: null; retract?: null; pause: onereply.v1.PauseAction.$Shape; resume?: null; discard?: null }|{ action?: "resume"; typing?: null; flush?: null; retract?: null; pause?: null; resume: onereply.v1.ResumeAction.$Shape; discard?: null }|{ action?: "discard"; typing?: null; flush?: null; retract?: null; pause?: null; resume?: null; discard: onereply.v1.DiscardAction.$Shape })
            );
        }

        /**
         * Properties of a TypingAction.
         * @deprecated Use onereply.v1.TypingAction.$Properties instead.
         */
        interface ITypingAction extends onereply.v1.TypingAction.$Properties {
        }

        /** Represents a TypingAction. */
        class TypingAction {

            /**
             * Constructs a new TypingAction.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.TypingAction.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /**
             * Encodes the specified TypingAction message. Does not implicitly {@link onereply.v1.TypingAction.verify|verify} messages.
             * @param message TypingAction message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.TypingAction.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a TypingAction message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.TypingAction & onereply.v1.TypingAction.$Shape} TypingAction
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.TypingAction & onereply.v1.TypingAction.$Shape;
        }

        namespace TypingAction {

            /** Properties of a TypingAction. */
            interface $Properties {

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a TypingAction. */
            type $Shape = onereply.v1.TypingAction.$Properties;
        }

        /**
         * Properties of a FlushAction.
         * @deprecated Use onereply.v1.FlushAction.$Properties instead.
         */
        interface IFlushAction extends onereply.v1.FlushAction.$Properties {
        }

        /** Represents a FlushAction. */
        class FlushAction {

            /**
             * Constructs a new FlushAction.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.FlushAction.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /**
             * Encodes the specified FlushAction message. Does not implicitly {@link onereply.v1.FlushAction.verify|verify} messages.
             * @param message FlushAction message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.FlushAction.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a FlushAction message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.FlushAction & onereply.v1.FlushAction.$Shape} FlushAction
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.FlushAction & onereply.v1.FlushAction.$Shape;
        }

        namespace FlushAction {

            /** Properties of a FlushAction. */
            interface $Properties {

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a FlushAction. */
            type $Shape = onereply.v1.FlushAction.$Properties;
        }

        /**
         * Properties of a RetractAction.
         * @deprecated Use onereply.v1.RetractAction.$Properties instead.
         */
        interface IRetractAction extends onereply.v1.RetractAction.$Properties {
        }

        /** Represents a RetractAction. */
        class RetractAction {

            /**
             * Constructs a new RetractAction.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.RetractAction.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** RetractAction messageId. */
            messageId: string;

            /**
             * Encodes the specified RetractAction message. Does not implicitly {@link onereply.v1.RetractAction.verify|verify} messages.
             * @param message RetractAction message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.RetractAction.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a RetractAction message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.RetractAction & onereply.v1.RetractAction.$Shape} RetractAction
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.RetractAction & onereply.v1.RetractAction.$Shape;
        }

        namespace RetractAction {

            /** Properties of a RetractAction. */
            interface $Properties {

                /** RetractAction messageId */
                messageId?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a RetractAction. */
            type $Shape = onereply.v1.RetractAction.$Properties;
        }

        /**
         * Properties of a PauseAction.
         * @deprecated Use onereply.v1.PauseAction.$Properties instead.
         */
        interface IPauseAction extends onereply.v1.PauseAction.$Properties {
        }

        /** Represents a PauseAction. */
        class PauseAction {

            /**
             * Constructs a new PauseAction.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.PauseAction.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** PauseAction duration. */
            duration?: (google.protobuf.Duration.$Properties|null);

            /**
             * Encodes the specified PauseAction message. Does not implicitly {@link onereply.v1.PauseAction.verify|verify} messages.
             * @param message PauseAction message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.PauseAction.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a PauseAction message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.PauseAction & onereply.v1.PauseAction.$Shape} PauseAction
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.PauseAction & onereply.v1.PauseAction.$Shape;
        }

        namespace PauseAction {

            /** Properties of a PauseAction. */
            interface $Properties {

                /** PauseAction duration */
                duration?: (google.protobuf.Duration.$Properties|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a PauseAction. */
            type $Shape = onereply.v1.PauseAction.$Properties;
        }

        /**
         * Properties of a ResumeAction.
         * @deprecated Use onereply.v1.ResumeAction.$Properties instead.
         */
        interface IResumeAction extends onereply.v1.ResumeAction.$Properties {
        }

        /** Represents a ResumeAction. */
        class ResumeAction {

            /**
             * Constructs a new ResumeAction.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.ResumeAction.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /**
             * Encodes the specified ResumeAction message. Does not implicitly {@link onereply.v1.ResumeAction.verify|verify} messages.
             * @param message ResumeAction message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.ResumeAction.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a ResumeAction message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.ResumeAction & onereply.v1.ResumeAction.$Shape} ResumeAction
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.ResumeAction & onereply.v1.ResumeAction.$Shape;
        }

        namespace ResumeAction {

            /** Properties of a ResumeAction. */
            interface $Properties {

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a ResumeAction. */
            type $Shape = onereply.v1.ResumeAction.$Properties;
        }

        /**
         * Properties of a DiscardAction.
         * @deprecated Use onereply.v1.DiscardAction.$Properties instead.
         */
        interface IDiscardAction extends onereply.v1.DiscardAction.$Properties {
        }

        /** Represents a DiscardAction. */
        class DiscardAction {

            /**
             * Constructs a new DiscardAction.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.DiscardAction.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** DiscardAction throughVersion. */
            throughVersion?: (number|null);

            /**
             * Encodes the specified DiscardAction message. Does not implicitly {@link onereply.v1.DiscardAction.verify|verify} messages.
             * @param message DiscardAction message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.DiscardAction.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a DiscardAction message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.DiscardAction & onereply.v1.DiscardAction.$Shape} DiscardAction
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.DiscardAction & onereply.v1.DiscardAction.$Shape;
        }

        namespace DiscardAction {

            /** Properties of a DiscardAction. */
            interface $Properties {

                /** DiscardAction throughVersion */
                throughVersion?: (number|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a DiscardAction. */
            type $Shape = onereply.v1.DiscardAction.$Properties;
        }

        /**
         * Properties of a ControlResponse.
         * @deprecated Use onereply.v1.ControlResponse.$Properties instead.
         */
        interface IControlResponse extends onereply.v1.ControlResponse.$Properties {
        }

        /** Represents a ControlResponse. */
        class ControlResponse {

            /**
             * Constructs a new ControlResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.ControlResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** ControlResponse version. */
            version: number;

            /**
             * Encodes the specified ControlResponse message. Does not implicitly {@link onereply.v1.ControlResponse.verify|verify} messages.
             * @param message ControlResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.ControlResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a ControlResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.ControlResponse & onereply.v1.ControlResponse.$Shape} ControlResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.ControlResponse & onereply.v1.ControlResponse.$Shape;
        }

        namespace ControlResponse {

            /** Properties of a ControlResponse. */
            interface $Properties {

                /** ControlResponse version */
                version?: (number|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a ControlResponse. */
            type $Shape = onereply.v1.ControlResponse.$Properties;
        }

        /**
         * Properties of a BatchRequest.
         * @deprecated Use onereply.v1.BatchRequest.$Properties instead.
         */
        interface IBatchRequest extends onereply.v1.BatchRequest.$Properties {
        }

        /** Represents a BatchRequest. */
        class BatchRequest {

            /**
             * Constructs a new BatchRequest.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.BatchRequest.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** BatchRequest calls. */
            calls: onereply.v1.Call.$Properties[];

            /**
             * Encodes the specified BatchRequest message. Does not implicitly {@link onereply.v1.BatchRequest.verify|verify} messages.
             * @param message BatchRequest message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.BatchRequest.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a BatchRequest message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.BatchRequest & onereply.v1.BatchRequest.$Shape} BatchRequest
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.BatchRequest & onereply.v1.BatchRequest.$Shape;
        }

        namespace BatchRequest {

            /** Properties of a BatchRequest. */
            interface $Properties {

                /** BatchRequest calls */
                calls?: (onereply.v1.Call.$Properties[]|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a BatchRequest. */
            type $Shape = {
              calls?: onereply.v1.Call.$Shape[]|null;
              $unknowns?: Uint8Array[];
            };
        }

        /**
         * Properties of a Call.
         * @deprecated Use onereply.v1.Call.$Properties instead.
         */
        interface ICall extends onereply.v1.Call.$Properties {
        }

        /** Represents a Call. */
        class Call {

            /**
             * Constructs a new Call.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.Call.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Call id. */
            id: number;

            /** Call arrive. */
            arrive?: (onereply.v1.ArriveRequest.$Properties|null);

            /** Call tryAcquire. */
            tryAcquire?: (onereply.v1.TryAcquireRequest.$Properties|null);

            /** Call checkVersion. */
            checkVersion?: (onereply.v1.CheckVersionRequest.$Properties|null);

            /** Call commit. */
            commit?: (onereply.v1.CommitRequest.$Properties|null);

            /** Call ack. */
            ack?: (onereply.v1.AckRequest.$Properties|null);

            /** Call release. */
            release?: (onereply.v1.ReleaseRequest.$Properties|null);

            /** Call control. */
            control?: (onereply.v1.ControlRequest.$Properties|null);

            /** Call stopWaiting. */
            stopWaiting?: (onereply.v1.StopWaiting.$Properties|null);

            /** Call request. */
            request?: ("arrive"|"tryAcquire"|"checkVersion"|"commit"|"ack"|"release"|"control"|"stopWaiting");

            /**
             * Encodes the specified Call message. Does not implicitly {@link onereply.v1.Call.verify|verify} messages.
             * @param message Call message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.Call.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Call message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.Call & onereply.v1.Call.$Shape} Call
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.Call & onereply.v1.Call.$Shape;
        }

        namespace Call {

            /** Properties of a Call. */
            interface $Properties {

                /** Call id */
                id?: (number|null);

                /** Call arrive */
                arrive?: (onereply.v1.ArriveRequest.$Properties|null);

                /** Call tryAcquire */
                tryAcquire?: (onereply.v1.TryAcquireRequest.$Properties|null);

                /** Call checkVersion */
                checkVersion?: (onereply.v1.CheckVersionRequest.$Properties|null);

                /** Call commit */
                commit?: (onereply.v1.CommitRequest.$Properties|null);

                /** Call ack */
                ack?: (onereply.v1.AckRequest.$Properties|null);

                /** Call release */
                release?: (onereply.v1.ReleaseRequest.$Properties|null);

                /** Call control */
                control?: (onereply.v1.ControlRequest.$Properties|null);

                /** Call stopWaiting */
                stopWaiting?: (onereply.v1.StopWaiting.$Properties|null);

                /** Call request */
                request?: ("arrive"|"tryAcquire"|"checkVersion"|"commit"|"ack"|"release"|"control"|"stopWaiting");

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Narrowed shape of a Call. */
            type $Shape = {
              id?: number|null;
              arrive?: onereply.v1.ArriveRequest.$Shape|null;
              tryAcquire?: onereply.v1.TryAcquireRequest.$Shape|null;
              checkVersion?: onereply.v1.CheckVersionRequest.$Shape|null;
              commit?: onereply.v1.CommitRequest.$Shape|null;
              ack?: onereply.v1.AckRequest.$Shape|null;
              release?: onereply.v1.ReleaseRequest.$Shape|null;
              control?: onereply.v1.ControlRequest.$Shape|null;
              stopWaiting?: onereply.v1.StopWaiting.$Shape|null;
              $unknowns?: Uint8Array[];
            } & (
              ({ request?: undefined; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release?: null; control?: null; stopWaiting?: null }|{ request?: "arrive"; arrive: onereply.v1.ArriveRequest.$Shape; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release?: null; control?: null; stopWaiting?: null }|{ request?: "tryAcquire"; arrive?: null; tryAcquire: onereply.v1.TryAcquireRequest.$Shape; checkVersion?: null; commit?: null; ack?: null; release?: null; control?: null; stopWaiting?: null }|{ request?: "checkVersion"; arrive?: null; tryAcquire?: null; checkVersion: onereply.v1.CheckVersionRequest.$Shape; commit?: null; ack?: null; release?: null; control?: null; stopWaiting?: null }|{ request?: "commit"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit: onereply.v1.CommitRequest.$Shape; ack?: null; release?: null; control?: null; stopWaiting?: null }|{ request?: "ack"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack: onereply.v1.AckRequest.$Shape; release?: null; control?: null; stopWaiting?: null }|{ request?: "release"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release: onereply.v1.ReleaseRequest.$Shape; control?: null; stopWaiting?: null }|{ request?: "control"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release?: null; control: onereply.v1.ControlRequest.$Shape; stopWaiting?: null }|{ request?: "stopWaiting"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release?: null; control?: null; stopWaiting: onereply.v1.StopWaiting.$Shape })
            );
        }

        /**
         * Properties of a StopWaiting.
         * @deprecated Use onereply.v1.StopWaiting.$Properties instead.
         */
        interface IStopWaiting extends onereply.v1.StopWaiting.$Properties {
        }

        /** Represents a StopWaiting. */
        class StopWaiting {

            /**
             * Constructs a new StopWaiting.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.StopWaiting.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /**
             * Encodes the specified StopWaiting message. Does not implicitly {@link onereply.v1.StopWaiting.verify|verify} messages.
             * @param message StopWaiting message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.StopWaiting.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a StopWaiting message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.StopWaiting & onereply.v1.StopWaiting.$Shape} StopWaiting
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.StopWaiting & onereply.v1.StopWaiting.$Shape;
        }

        namespace StopWaiting {

            /** Properties of a StopWaiting. */
            interface $Properties {

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a StopWaiting. */
            type $Shape = onereply.v1.StopWaiting.$Properties;
        }

        /**
         * Properties of a BatchResponse.
         * @deprecated Use onereply.v1.BatchResponse.$Properties instead.
         */
        interface IBatchResponse extends onereply.v1.BatchResponse.$Properties {
        }

        /** Represents a BatchResponse. */
        class BatchResponse {

            /**
             * Constructs a new BatchResponse.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.BatchResponse.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** BatchResponse answers. */
            answers: onereply.v1.Answer.$Properties[];

            /**
             * Encodes the specified BatchResponse message. Does not implicitly {@link onereply.v1.BatchResponse.verify|verify} messages.
             * @param message BatchResponse message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.BatchResponse.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a BatchResponse message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.BatchResponse & onereply.v1.BatchResponse.$Shape} BatchResponse
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.BatchResponse & onereply.v1.BatchResponse.$Shape;
        }

        namespace BatchResponse {

            /** Properties of a BatchResponse. */
            interface $Properties {

                /** BatchResponse answers */
                answers?: (onereply.v1.Answer.$Properties[]|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a BatchResponse. */
            type $Shape = {
              answers?: onereply.v1.Answer.$Shape[]|null;
              $unknowns?: Uint8Array[];
            };
        }

        /**
         * Properties of an Answer.
         * @deprecated Use onereply.v1.Answer.$Properties instead.
         */
        interface IAnswer extends onereply.v1.Answer.$Properties {
        }

        /** Represents an Answer. */
        class Answer {

            /**
             * Constructs a new Answer.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.Answer.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Answer id. */
            id: number;

            /** Answer arrive. */
            arrive?: (onereply.v1.ArriveResponse.$Properties|null);

            /** Answer tryAcquire. */
            tryAcquire?: (onereply.v1.TryAcquireResponse.$Properties|null);

            /** Answer checkVersion. */
            checkVersion?: (onereply.v1.CheckVersionResponse.$Properties|null);

            /** Answer commit. */
            commit?: (onereply.v1.CommitResponse.$Properties|null);

            /** Answer ack. */
            ack?: (onereply.v1.AckResponse.$Properties|null);

            /** Answer release. */
            release?: (onereply.v1.ReleaseResponse.$Properties|null);

            /** Answer control. */
            control?: (onereply.v1.ControlResponse.$Properties|null);

            /** Answer error. */
            error?: (onereply.v1.CallError.$Properties|null);

            /** Answer response. */
            response?: ("arrive"|"tryAcquire"|"checkVersion"|"commit"|"ack"|"release"|"control"|"error");

            /**
             * Encodes the specified Answer message. Does not implicitly {@link onereply.v1.Answer.verify|verify} messages.
             * @param message Answer message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.Answer.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes an Answer message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.Answer & onereply.v1.Answer.$Shape} Answer
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.Answer & onereply.v1.Answer.$Shape;
        }

        namespace Answer {

            /** Properties of an Answer. */
            interface $Properties {

                /** Answer id */
                id?: (number|null);

                /** Answer arrive */
                arrive?: (onereply.v1.ArriveResponse.$Properties|null);

                /** Answer tryAcquire */
                tryAcquire?: (onereply.v1.TryAcquireResponse.$Properties|null);

                /** Answer checkVersion */
                checkVersion?: (onereply.v1.CheckVersionResponse.$Properties|null);

                /** Answer commit */
                commit?: (onereply.v1.CommitResponse.$Properties|null);

                /** Answer ack */
                ack?: (onereply.v1.AckResponse.$Properties|null);

                /** Answer release */
                release?: (onereply.v1.ReleaseResponse.$Properties|null);

                /** Answer control */
                control?: (onereply.v1.ControlResponse.$Properties|null);

                /** Answer error */
                error?: (onereply.v1.CallError.$Properties|null);

                /** Answer response */
                response?: ("arrive"|"tryAcquire"|"checkVersion"|"commit"|"ack"|"release"|"control"|"error");

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Narrowed shape of an Answer. */
            type $Shape = {
              id?: number|null;
              arrive?: onereply.v1.ArriveResponse.$Shape|null;
              tryAcquire?: onereply.v1.TryAcquireResponse.$Shape|null;
              checkVersion?: onereply.v1.CheckVersionResponse.$Shape|null;
              commit?: onereply.v1.CommitResponse.$Shape|null;
              ack?: onereply.v1.AckResponse.$Shape|null;
              release?: onereply.v1.ReleaseResponse.$Shape|null;
              control?: onereply.v1.ControlResponse.$Shape|null;
              error?: onereply.v1.CallError.$Shape|null;
              $unknowns?: Uint8Array[];
            } & (
              ({ response?: undefined; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release?: null; control?: null; error?: null }|{ response?: "arrive"; arrive: onereply.v1.ArriveResponse.$Shape; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release?: null; control?: null; error?: null }|{ response?: "tryAcquire"; arrive?: null; tryAcquire: onereply.v1.TryAcquireResponse.$Shape; checkVersion?: null; commit?: null; ack?: null; release?: null; control?: null; error?: null }|{ response?: "checkVersion"; arrive?: null; tryAcquire?: null; checkVersion: onereply.v1.CheckVersionResponse.$Shape; commit?: null; ack?: null; release?: null; control?: null; error?: null }|{ response?: "commit"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit: onereply.v1.CommitResponse.$Shape; ack?: null; release?: null; control?: null; error?: null }|{ response?: "ack"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack: onereply.v1.AckResponse.$Shape; release?: null; control?: null; error?: null }|{ response?: "release"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release: onereply.v1.ReleaseResponse.$Shape; control?: null; error?: null }|{ response?: "control"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release?: null; control: onereply.v1.ControlResponse.$Shape; error?: null }|{ response?: "error"; arrive?: null; tryAcquire?: null; checkVersion?: null; commit?: null; ack?: null; release?: null; control?: null; error: onereply.v1.CallError.$Shape })
            );
        }

        /**
         * Properties of a CallError.
         * @deprecated Use onereply.v1.CallError.$Properties instead.
         */
        interface ICallError extends onereply.v1.CallError.$Properties {
        }

        /** Represents a CallError. */
        class CallError {

            /**
             * Constructs a new CallError.
             * @param [properties] Properties to set
             */
            constructor(properties?: onereply.v1.CallError.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** CallError code. */
            code: number;

            /** CallError message. */
            message: string;

            /**
             * Encodes the specified CallError message. Does not implicitly {@link onereply.v1.CallError.verify|verify} messages.
             * @param message CallError message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: onereply.v1.CallError.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a CallError message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {onereply.v1.CallError & onereply.v1.CallError.$Shape} CallError
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): onereply.v1.CallError & onereply.v1.CallError.$Shape;
        }

        namespace CallError {

            /** Properties of a CallError. */
            interface $Properties {

                /** CallError code */
                code?: (number|null);

                /** CallError message */
                message?: (string|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a CallError. */
            type $Shape = onereply.v1.CallError.$Properties;
        }
    }
}

/** Namespace google. */
export namespace google {

    /** Namespace protobuf. */
    namespace protobuf {

        /**
         * Properties of a Duration.
         * @deprecated Use google.protobuf.Duration.$Properties instead.
         */
        interface IDuration extends google.protobuf.Duration.$Properties {
        }

        /** Represents a Duration. */
        class Duration {

            /**
             * Constructs a new Duration.
             * @param [properties] Properties to set
             */
            constructor(properties?: google.protobuf.Duration.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Duration seconds. */
            seconds: number;

            /** Duration nanos. */
            nanos: number;

            /**
             * Encodes the specified Duration message. Does not implicitly {@link google.protobuf.Duration.verify|verify} messages.
             * @param message Duration message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: google.protobuf.Duration.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Duration message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {google.protobuf.Duration & google.protobuf.Duration.$Shape} Duration
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): google.protobuf.Duration & google.protobuf.Duration.$Shape;
        }

        namespace Duration {

            /** Properties of a Duration. */
            interface $Properties {

                /** Duration seconds */
                seconds?: (number|null);

                /** Duration nanos */
                nanos?: (number|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Duration. */
            type $Shape = google.protobuf.Duration.$Properties;
        }

        /**
         * Properties of a Timestamp.
         * @deprecated Use google.protobuf.Timestamp.$Properties instead.
         */
        interface ITimestamp extends google.protobuf.Timestamp.$Properties {
        }

        /** Represents a Timestamp. */
        class Timestamp {

            /**
             * Constructs a new Timestamp.
             * @param [properties] Properties to set
             */
            constructor(properties?: google.protobuf.Timestamp.$Properties);

            /** Unknown fields preserved while decoding when enabled */
            $unknowns?: Uint8Array[];

            /** Timestamp seconds. */
            seconds: number;

            /** Timestamp nanos. */
            nanos: number;

            /**
             * Encodes the specified Timestamp message. Does not implicitly {@link google.protobuf.Timestamp.verify|verify} messages.
             * @param message Timestamp message or plain object to encode
             * @param [writer] Writer to encode to
             * @returns Writer
             */
            static encode(message: google.protobuf.Timestamp.$Properties, writer?: $protobuf.Writer): $protobuf.Writer;

            /**
             * Decodes a Timestamp message from the specified reader or buffer.
             * @param reader Reader or buffer to decode from
             * @param [length] Message length if known beforehand
             * @returns {google.protobuf.Timestamp & google.protobuf.Timestamp.$Shape} Timestamp
             * @throws {Error} If the payload is not a reader or valid buffer
             * @throws {$protobuf.util.ProtocolError} If required fields are missing
             */
            static decode(reader: ($protobuf.Reader|Uint8Array), length?: number): google.protobuf.Timestamp & google.protobuf.Timestamp.$Shape;
        }

        namespace Timestamp {

            /** Properties of a Timestamp. */
            interface $Properties {

                /** Timestamp seconds */
                seconds?: (number|null);

                /** Timestamp nanos */
                nanos?: (number|null);

                /** Unknown fields preserved while decoding when enabled */
                $unknowns?: Uint8Array[];
            }

            /** Shape of a Timestamp. */
            type $Shape = google.protobuf.Timestamp.$Properties;
        }
    }
}
