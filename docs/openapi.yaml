components:
  schemas:
    AcceptedMedia:
      additionalProperties: false
      properties:
        as:
          description: The best form in which the model gets this kind.
          type: string
        extensions:
          items:
            type: string
          type: array
        kind:
          type: string
        max_bytes:
          format: int64
          type: integer
        types:
          items:
            type: string
          type: array
      required:
        - kind
        - as
        - types
        - extensions
        - max_bytes
      type: object
    AttachRequest:
      additionalProperties: false
      properties:
        ids:
          items:
            type: string
          maxItems: 2000
          type: array
        message:
          description: Your id for the message that carries the files. All calls with that id count towards max_per_message.
          maxLength: 256
          type: string
        owner:
          description: The user whose files these are, if not the caller's.
          maxLength: 1024
          type: string
      required:
        - ids
      type: object
    Attachment:
      additionalProperties: false
      properties:
        delivery:
          $ref: "#/components/schemas/Delivery"
          description: How the file would reach the model that ?model= names. Absent without that parameter.
        download_url:
          description: Downloads the original. Valid for 15 minutes.
          type: string
        encoding:
          description: The encoding of a text file that was not UTF-8.
          type: string
        error:
          $ref: "#/components/schemas/FileError"
        height:
          description: The original's height in pixels, after its rotation is applied.
          format: int64
          type: integer
        id:
          type: string
        kind:
          enum:
            - image
            - pdf
            - office
            - text
            - audio
            - video
            - other
          type: string
        library:
          description: The file is in the user's library.
          type: boolean
        lines:
          format: int64
          type: integer
        mime:
          description: The media type, detected from the bytes and not from the name.
          type: string
        name:
          type: string
        pages:
          format: int64
          type: integer
        pages_without_text:
          items:
            format: int64
            type: integer
          type:
            - array
            - "null"
        part_size:
          description: The size of each part in bytes. A resumable file has it in place of upload.
          format: int64
          type: integer
        preview_url:
          description: The copy of an image that is sent to models. Valid for 15 minutes.
          type: string
        ref:
          description: The reference to store in a chat history.
          type: string
        resized:
          type: boolean
        seconds:
          format: double
          type: number
        sha256:
          type: string
        sheet_count:
          format: int64
          type: integer
        sheets:
          description: The names of the first 200 sheets.
          items:
            type: string
          type:
            - array
            - "null"
        size:
          format: int64
          type: integer
        status:
          enum:
            - pending
            - ready
            - rejected
          type: string
        summary:
          description: A one-line description to show to a person.
          type: string
        text_url:
          description: The whole extracted text, in UTF-8. Valid for 15 minutes.
          type: string
        thumbnail_url:
          description: An image's thumbnail, at most 256 pixels on each side. Valid for 15 minutes.
          type: string
        upload:
          $ref: "#/components/schemas/Upload"
          description: The request that uploads the bytes. Present only in the response that creates the record, and only if the bytes are needed.
        warnings:
          items:
            $ref: "#/components/schemas/Warning"
          type:
            - array
            - "null"
        width:
          description: The original's width in pixels, after its rotation is applied.
          format: int64
          type: integer
        working:
          description: "What engines are doing with the file: reading_text, describing, transcribing or converting. The file can be sent meanwhile. Present only in the response to a GET of one file."
          items:
            type: string
          type:
            - array
            - "null"
      required:
        - status
        - name
        - size
      type: object
    AttachmentList:
      additionalProperties: false
      properties:
        attachments:
          items:
            $ref: "#/components/schemas/Attachment"
          type: array
        missing:
          description: "When a forked conversation attaches a whole history: the ids whose files no longer exist."
          items:
            type: string
          type:
            - array
            - "null"
        next:
          description: Pass it as ?next= for the following page.
          type: string
      required:
        - attachments
      type: object
    Blob:
      additionalProperties: false
      properties:
        encoding:
          enum:
            - base64
            - utf-8
          type: string
        pointers:
          description: JSON pointers into the response, each to a string.
          items:
            type: string
          type: array
        sha256:
          type: string
        size:
          format: int64
          type: integer
        suffix:
          type: string
        url:
          description: Fetch it without credentials. Valid for 15 minutes.
          type: string
      required:
        - sha256
        - size
        - url
        - pointers
        - encoding
      type: object
    Budget:
      additionalProperties: false
      properties:
        bytes:
          format: int64
          minimum: 1
          type: integer
        tokens:
          format: int64
          minimum: 1
          type: integer
      type: object
    CreateRequest:
      additionalProperties: false
      properties:
        conversation:
          maxLength: 256
          type: string
        encoding:
          description: The encoding of a text file, such as windows-1250. Without it, the encoding is detected.
          maxLength: 64
          type: string
        fallbacks:
          items:
            type: string
          maxItems: 8
          type:
            - array
            - "null"
        library:
          description: Puts the file in the user's library, so that it outlives its conversations. Only backends, and tokens created with library, may set it.
          type: boolean
        model:
          description: Refuse the file if this model could not use it in any form.
          maxLength: 2048
          type: string
        name:
          maxLength: 1024
          minLength: 1
          type: string
        request_id:
          description: A random value. A repeated call with the same value gets the same record, with a fresh upload URL.
          maxLength: 128
          minLength: 16
          type: string
        resumable:
          description: Upload the bytes in parts, so that a dropped connection loses only the parts in progress.
          type: boolean
        retain_days:
          description: Backends only. Days to keep the file after its last use. With 0, a sent file does not expire, but it is still deleted with the last conversation that it is attached to.
          format: int64
          maximum: 36500
          minimum: 0
          type: integer
        sha256:
          description: Skips the upload if this user already has these bytes.
          pattern: ^([0-9a-fA-F]{64})?$
          type: string
        size:
          format: int64
          minimum: 0
          type: integer
      required:
        - name
        - size
      type: object
    Delivery:
      additionalProperties: false
      properties:
        as:
          enum:
            - native
            - text
            - preview
            - page_images
            - frames
            - provider_file
            - note
          type: string
        coverage:
          type: string
        reason:
          description: Why the model gets less than the whole file.
          type: string
        reason_code:
          description: A stable code for the main cause in reason.
          type: string
        tokens:
          format: int64
          type: integer
      required:
        - as
        - tokens
      type: object
    ExpandRequest:
      additionalProperties: false
      properties:
        budget:
          $ref: "#/components/schemas/Budget"
        citations:
          description: False turns citations off. Claude on Converse then gets a PDF's text, and images of the pages that have none.
          type: boolean
        conversation:
          maxLength: 256
          minLength: 1
          type: string
        degrade:
          description: Send no images, PDFs, audio or video. Each file is sent as text if it has any, and otherwise as a note.
          enum:
            - text
          type: string
        delivery:
          enum:
            - inline
            - linked
          type: string
        detail:
          enum:
            - auto
            - high
          type: string
        fallbacks:
          description: Other models that must accept the same parts.
          items:
            type: string
          maxItems: 8
          type:
            - array
            - "null"
        format:
          enum:
            - anthropic
            - bedrock-converse
            - openai-responses
            - openai-chat
            - gemini
            - ollama
          type: string
        limits:
          $ref: "#/components/schemas/Limits"
          description: Overrides of the model's profile.
        mode:
          enum:
            - eager
            - on_demand
          type: string
        model:
          description: The model's name, as host/model.
          maxLength: 2048
          minLength: 1
          type: string
        read_tool:
          description: The model has the read_attachment tool.
          type: boolean
        refs:
          items:
            $ref: "#/components/schemas/Ref"
          maxItems: 2000
          type:
            - array
            - "null"
        rest_tokens:
          description: "About how many tokens the request has besides its attachments: the chat, the system prompt and the tools."
          format: int64
          maximum: 1000000000
          minimum: 0
          type: integer
        strict:
          description: Fail with would_degrade instead of sending a reduced form of a file.
          type: boolean
        verify:
          description: The sha256 of each blob of an earlier response that was missing or did not match its hash. The service checks those blobs itself, and sends a note for a file whose blob is lost.
          items:
            type: string
          type:
            - array
            - "null"
        vision:
          description: States that a self-hosted model sees images.
          type: boolean
      required:
        - model
        - conversation
        - refs
      type: object
    Expansion:
      additionalProperties: false
      properties:
        blobs:
          description: "With linked delivery: the large values that were left out of the parts, to be downloaded."
          items:
            $ref: "#/components/schemas/Blob"
          type:
            - array
            - "null"
        format:
          type: string
        inserts:
          items:
            $ref: "#/components/schemas/Insert"
          type: array
        items:
          description: One for each reference, in order.
          items:
            $ref: "#/components/schemas/Item"
          type: array
        num_ctx:
          description: "For Ollama: the context size to send as options.num_ctx."
          format: int64
          type: integer
        prefixes:
          items:
            $ref: "#/components/schemas/Prefix"
          type: array
        request_fields:
          description: "For Ollama: fields to add to the request. They make Ollama return an error when the context overflows, instead of silently dropping messages."
        tool_choice:
          description: "With mode on_demand: the tool choice to send, which makes the model read a new file first."
        usage:
          $ref: "#/components/schemas/Usage"
        warnings:
          items:
            $ref: "#/components/schemas/Warning"
          type:
            - array
            - "null"
      required:
        - format
        - items
        - inserts
        - prefixes
        - usage
      type: object
    FileError:
      additionalProperties: false
      properties:
        code:
          type: string
        message:
          type: string
      required:
        - code
        - message
      type: object
    Insert:
      additionalProperties: false
      properties:
        after_turn:
          format: int64
          type: integer
        messages:
          items: {}
          type: array
      required:
        - after_turn
        - messages
      type: object
    Item:
      additionalProperties: false
      properties:
        as:
          enum:
            - native
            - text
            - preview
            - page_images
            - frames
            - provider_file
            - note
          type: string
        coverage:
          type: string
        id:
          type: string
        parts:
          description: Put these parts into the message or the tool result, unchanged.
          items: {}
          type: array
        reason:
          description: Why the model gets less than the whole file.
          type: string
        reason_code:
          description: A stable code for the main cause in reason.
          type: string
        tokens:
          format: int64
          type: integer
      required:
        - id
        - parts
        - as
        - tokens
      type: object
    Limits:
      additionalProperties: false
      properties:
        audio_files:
          format: int64
          minimum: 0
          type: integer
        context_tokens:
          format: int64
          minimum: 1
          type: integer
        document_bytes:
          format: int64
          minimum: 1
          type: integer
        documents:
          format: int64
          minimum: 0
          type: integer
        image_bytes:
          format: int64
          minimum: 1
          type: integer
        image_pixels:
          description: The longest side of an image, in pixels.
          format: int64
          minimum: 1
          type: integer
        images:
          format: int64
          minimum: 0
          type: integer
        pages:
          format: int64
          minimum: 0
          type: integer
        request_bytes:
          format: int64
          minimum: 1
          type: integer
        video_files:
          format: int64
          minimum: 0
          type: integer
      type: object
    Model:
      additionalProperties: false
      properties:
        accepted_media:
          items:
            $ref: "#/components/schemas/AcceptedMedia"
          type: array
        format:
          type: string
        instructions:
          description: A line for the system prompt.
          type: string
        known:
          description: False if the model is unknown, in which case conservative limits are assumed.
          type: boolean
        limits:
          $ref: "#/components/schemas/Limits"
        name:
          type: string
        read_tool:
          description: The read_attachment tool's definition, in this format.
        warnings:
          description: Present when the model's abilities or limits are a guess.
          items:
            $ref: "#/components/schemas/Warning"
          type:
            - array
            - "null"
      required:
        - name
        - format
        - known
        - accepted_media
        - limits
        - read_tool
        - instructions
      type: object
    ModelList:
      additionalProperties: false
      properties:
        models:
          items:
            $ref: "#/components/schemas/ModelName"
          type: array
      required:
        - models
      type: object
    ModelName:
      additionalProperties: false
      properties:
        label:
          type: string
        name:
          type: string
      required:
        - name
        - label
      type: object
    Part:
      additionalProperties: false
      properties:
        headers:
          additionalProperties:
            type: string
          description: Send each header unchanged.
          type: object
        number:
          description: The first part is number 1.
          format: int64
          type: integer
        offset:
          format: int64
          type: integer
        size:
          format: int64
          type: integer
        url:
          description: Takes a PUT of exactly size bytes. Valid for 15 minutes.
          type: string
      required:
        - number
        - offset
        - size
        - url
        - headers
      type: object
    PartList:
      additionalProperties: false
      properties:
        parts:
          description: Empty once the upload is complete.
          items:
            $ref: "#/components/schemas/Part"
          type: array
      required:
        - parts
      type: object
    Prefix:
      additionalProperties: false
      properties:
        hash:
          type: string
        turn:
          format: int64
          type: integer
      required:
        - turn
        - hash
      type: object
    Problem:
      additionalProperties: false
      properties:
        code:
          description: A stable code for programs to branch on.
          type: string
        detail:
          type: string
        retry_after:
          description: Seconds to wait before trying again.
          format: int64
          type: integer
        status:
          format: int64
          type: integer
        title:
          type: string
      required:
        - title
        - status
        - code
        - detail
      type: object
    Ref:
      additionalProperties: false
      properties:
        id:
          description: "An id, with or without the attachment: prefix. In a search, * means all earlier files."
        in:
          description: Where the reference is. after_tool_result means a user's message that follows tool results, with no reply from the model in between.
          enum:
            - message
            - tool_result
            - after_tool_result
          type: string
        owner:
          description: The user whose file it is, if not the caller's. Take it from your own record of the message, never from a browser. A read needs no owner.
          maxLength: 1024
          type: string
        read:
          description: "The read_attachment arguments other than id: search, outline, pages, lines, sheet, find, sql, crop, as, member, figure."
        turn:
          description: The zero-based index of the message that carries the reference.
          format: int64
          minimum: 0
          type: integer
      type: object
    StoredExpansion:
      additionalProperties: false
      properties:
        result_url:
          description: The URL of the full response. Fetch it without credentials.
          type: string
      required:
        - result_url
      type: object
    Token:
      additionalProperties: false
      properties:
        expires_at:
          format: date-time
          type: string
        token:
          type: string
      required:
        - token
        - expires_at
      type: object
    TokenRequest:
      additionalProperties: false
      properties:
        conversation:
          description: Confines the token to one conversation.
          maxLength: 256
          type: string
        kinds:
          description: The only kinds of file that the token may upload.
          items:
            enum:
              - image
              - pdf
              - office
              - text
              - audio
              - video
              - other
            type: string
          maxItems: 7
          minItems: 1
          type: array
        library:
          description: Lets the token add files to the user's library, and delete them.
          type: boolean
        max_file_mb:
          description: The largest file that the token may upload. The service's own limits still apply.
          format: int64
          maximum: 100000000
          minimum: 1
          type: integer
        stored_mb:
          description: "A storage quota: the token cannot upload a file that would take the user's total above it."
          format: int64
          maximum: 100000000
          minimum: 1
          type: integer
        ttl_seconds:
          description: The token's lifetime. The default is 900.
          format: int64
          maximum: 86400
          minimum: 1
          type: integer
      type: object
    Upload:
      additionalProperties: false
      properties:
        headers:
          additionalProperties:
            type: string
          description: Send each header unchanged. The body must have the declared size.
          type: object
        method:
          type: string
        url:
          type: string
      required:
        - method
        - url
        - headers
      type: object
    Usage:
      additionalProperties: false
      properties:
        by_kind:
          additionalProperties:
            format: int64
            type: integer
          description: Tokens for each kind of file.
          type: object
        bytes:
          format: int64
          type: integer
        max_bytes:
          format: int64
          type: integer
        max_tokens:
          format: int64
          type: integer
        tokens:
          format: int64
          type: integer
      required:
        - tokens
        - bytes
        - by_kind
        - max_tokens
        - max_bytes
      type: object
    UserUsage:
      additionalProperties: false
      properties:
        bytes:
          description: The total size of the files.
          format: int64
          type: integer
        files:
          format: int64
          type: integer
      required:
        - files
        - bytes
      type: object
    Warning:
      additionalProperties: false
      properties:
        code:
          type: string
        message:
          type: string
      required:
        - code
        - message
      type: object
  securitySchemes:
    apiKey:
      description: The API key. Backends only.
      scheme: bearer
      type: http
    browserToken:
      description: A token from POST /v1/tokens.
      scheme: bearer
      type: http
    user:
      description: The backend's own id for the end user. One that is not printable ASCII goes percent-encoded in Attache-User-Encoded instead.
      in: header
      name: Attache-User
      type: apiKey
info:
  description: The attachment service for LLM chat apps.
  license:
    identifier: Apache-2.0
    name: Apache-2.0
  title: Attaché
  version: "1"
openapi: 3.1.0
paths:
  /v1/attachments:
    get:
      operationId: list-own-attachments
      parameters:
        - description: From the page before.
          explode: false
          in: query
          name: next
          schema:
            description: From the page before.
            type: string
        - explode: false
          in: query
          name: limit
          schema:
            default: 100
            format: int64
            maximum: 200
            minimum: 1
            type: integer
        - description: Only those that wait to be sent.
          explode: false
          in: query
          name: unsent
          schema:
            description: Only those that wait to be sent.
            type: boolean
        - description: Only those that the library holds.
          explode: false
          in: query
          name: library
          schema:
            description: Only those that the library holds.
            type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AttachmentList"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
        - browserToken: []
      summary: List the user's files, newest first
    post:
      operationId: create-attachment
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CreateRequest"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Attachment"
          description: Created
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
        - browserToken: []
      summary: Announce a file, and get the request that uploads it
  /v1/attachments/{id}:
    delete:
      operationId: delete-attachment
      parameters:
        - in: path
          name: id
          required: true
          schema:
            type: string
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
        - browserToken: []
      summary: Delete a file; a browser, only an unsent one or, with library, one in the library
    get:
      operationId: get-attachment
      parameters:
        - in: path
          name: id
          required: true
          schema:
            type: string
        - description: Seconds to hold the call while the file is pending. More than 25 counts as 25.
          explode: false
          in: query
          name: wait
          schema:
            description: Seconds to hold the call while the file is pending. More than 25 counts as 25.
            format: double
            minimum: 0
            type: number
        - description: Adds how the file would reach this model.
          explode: false
          in: query
          name: model
          schema:
            description: Adds how the file would reach this model.
            maxLength: 2048
            type: string
        - explode: true
          in: query
          name: fallbacks
          schema:
            items:
              type: string
            maxItems: 8
            type:
              - array
              - "null"
        - description: The model has the read_attachment tool, so a long file goes as its start.
          explode: false
          in: query
          name: read_tool
          schema:
            description: The model has the read_attachment tool, so a long file goes as its start.
            type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Attachment"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
        - browserToken: []
      summary: Get a file's record
  /v1/attachments/{id}/parts:
    post:
      operationId: get-parts
      parameters:
        - in: path
          name: id
          required: true
          schema:
            type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PartList"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
        - browserToken: []
      summary: Get the missing parts of a resumable file, or complete its upload if there are none
  /v1/conversations/{conversation}:
    delete:
      operationId: delete-conversation
      parameters:
        - in: path
          name: conversation
          required: true
          schema:
            maxLength: 256
            type: string
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
      summary: Delete a conversation, and the files that nothing else holds
  /v1/conversations/{conversation}/attachments:
    get:
      operationId: list-attachments
      parameters:
        - in: path
          name: conversation
          required: true
          schema:
            maxLength: 256
            type: string
        - description: From the page before.
          explode: false
          in: query
          name: next
          schema:
            description: From the page before.
            type: string
        - explode: false
          in: query
          name: limit
          schema:
            default: 100
            format: int64
            maximum: 200
            minimum: 1
            type: integer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AttachmentList"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
        - browserToken: []
      summary: List a conversation's files
    post:
      operationId: attach
      parameters:
        - in: path
          name: conversation
          required: true
          schema:
            maxLength: 256
            type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/AttachRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AttachmentList"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
      summary: Hold files for a conversation
  /v1/expand:
    post:
      operationId: expand
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ExpandRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Expansion"
                  - $ref: "#/components/schemas/StoredExpansion"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
      summary: Turn a history's references into request parts for one model
  /v1/model:
    get:
      operationId: get-model
      parameters:
        - description: host/model
          explode: false
          in: query
          name: name
          required: true
          schema:
            description: host/model
            maxLength: 2048
            type: string
        - explode: true
          in: query
          name: fallbacks
          schema:
            items:
              type: string
            maxItems: 8
            type:
              - array
              - "null"
        - explode: false
          in: query
          name: format
          schema:
            type: string
        - description: States that a self-hosted model sees images.
          explode: false
          in: query
          name: vision
          schema:
            description: States that a self-hosted model sees images.
            type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Model"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
        - browserToken: []
      summary: Say what a model can be given
  /v1/models:
    get:
      operationId: list-models
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ModelList"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
        - browserToken: []
      summary: List an example name for each model profile
  /v1/tokens:
    post:
      operationId: create-token
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TokenRequest"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Token"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
      summary: Mint a token for a browser
  /v1/user:
    delete:
      operationId: erase-user
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
      summary: Erase all that the user has
    get:
      operationId: get-usage
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserUsage"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: Error
      security:
        - apiKey: []
          user: []
        - browserToken: []
      summary: Say how much the user has stored
