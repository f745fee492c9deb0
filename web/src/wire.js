// The JSON of the HTTP API, as types. Names are the API's own.

/**
 * @typedef {"anthropic" | "bedrock-converse" | "openai-responses" | "openai-chat" | "gemini" | "ollama"} Format
 * @typedef {"native" | "text" | "preview" | "page_images" | "frames" | "provider_file" | "note"} As
 * @typedef {"image" | "pdf" | "office" | "text" | "audio" | "video" | "other"} Kind
 * @typedef {{code: string, message: string}} Notice
 * @typedef {{token: string, expires_at: string}} Token
 * @typedef {{method: string, url: string, headers: Record<string, string>}} UploadTarget
 * @typedef {{number: number, offset: number, size: number, url: string, headers: Record<string, string>}} Part
 */

/**
 * A part or a message in a provider's own shape, whose types are in that provider's SDK.
 * @typedef {any} Native
 */

/**
 * How one file reaches one model.
 * @typedef {object} Delivery
 * @property {As} as
 * @property {number} tokens
 * @property {string} [coverage]
 * @property {string} [reason] Why the model gets less than the whole file.
 * @property {string} [reason_code] A stable code for the main cause in `reason`.
 */

/**
 * The record of one file.
 * @typedef {object} Attachment
 * @property {string} id
 * @property {string} ref The reference to store in a chat history.
 * @property {"pending" | "ready" | "rejected"} status
 * @property {string} name
 * @property {number} size
 * @property {string} [sha256]
 * @property {Kind} [kind]
 * @property {string} [mime] Detected from the bytes, not from the name.
 * @property {string} [summary] A one-line description to show to a person.
 * @property {boolean} [library] The file is in the user's library.
 * @property {number} [pages]
 * @property {number[]} [pages_without_text]
 * @property {string[]} [sheets] The names of the first 200 sheets.
 * @property {number} [sheet_count]
 * @property {number} [lines]
 * @property {string} [encoding] The encoding of a text file that was not UTF-8.
 * @property {number} [width]
 * @property {number} [height]
 * @property {boolean} [resized]
 * @property {number} [seconds]
 * @property {Notice[]} [warnings]
 * @property {Notice} [error]
 * @property {string[]} [working] What engines are doing with the file, such as "reading_text".
 * @property {string} [download_url] The original. Valid for 15 minutes.
 * @property {string} [preview_url] The copy of an image that models get. Valid for 15 minutes.
 * @property {string} [thumbnail_url] An image at 256 pixels or less. Valid for 15 minutes.
 * @property {string} [text_url] The whole extracted text. Valid for 15 minutes.
 * @property {Delivery} [delivery] Only when a model was named.
 */

/** @typedef {Attachment & {kind: Kind, mime: string}} Ready The record of a file that is ready. */

/**
 * @typedef {object} TokenOptions
 * @property {string} [conversation] Confines the token to one conversation.
 * @property {number} [ttl_seconds]
 * @property {boolean} [library] Lets the token add files to the user's library, and delete them.
 * @property {number} [max_file_mb] The largest file. The service's own limits still apply.
 * @property {number} [stored_mb]
 * @property {Kind[]} [kinds]
 */

/**
 * A model's limits for one whole request.
 * @typedef {object} Limits
 * @property {number} [context_tokens]
 * @property {number} [request_bytes]
 * @property {number} [images]
 * @property {number} [image_bytes]
 * @property {number} [image_pixels] The longest side of an image.
 * @property {number} [documents]
 * @property {number} [document_bytes]
 * @property {number} [pages]
 * @property {number} [audio_files]
 * @property {number} [video_files]
 */

/**
 * What one model can be given.
 * @typedef {object} Model
 * @property {string} name
 * @property {Format} format
 * @property {boolean} known False if the model is unknown, so conservative limits are assumed.
 * @property {{kind: Kind, as: As, types: string[], extensions: string[], max_bytes: number}[]} accepted_media
 * @property {Notice[]} [warnings] Present when the model's abilities or limits are a guess.
 * @property {Limits} limits
 * @property {Native} read_tool The read_attachment tool's definition.
 * @property {string} instructions A line for the system prompt.
 */

/**
 * One mention of a file.
 * @typedef {object} Ref
 * @property {string} id With or without the attachment: prefix.
 * @property {number} turn The index of the message that carries it.
 * @property {"message" | "tool_result" | "after_tool_result"} [in]
 * @property {string} [owner] The user whose file it is, if not the caller's.
 * @property {File} [file] In place of an id: a file for the client to upload first.
 * @property {Record<string, unknown>} [read] The read_attachment arguments other than id.
 */

/**
 * @typedef {object} ExpandOptions
 * @property {string} model host/model
 * @property {string} conversation
 * @property {Format} [format]
 * @property {string[]} [fallbacks] Other models that must accept the same parts.
 * @property {{tokens?: number, bytes?: number}} [budget]
 * @property {Limits} [limits] Overrides of the model's profile.
 * @property {number} [rest_tokens] The request's approximate tokens, without its attachments.
 * @property {boolean} [vision] States that a self-hosted model sees images.
 * @property {boolean} [citations] False turns citations off, as structured output may need.
 * @property {"auto" | "high"} [detail]
 * @property {"text"} [degrade] Send only text: no images, PDFs, audio or video.
 * @property {boolean} [strict] Fail instead of sending a reduced form of a file.
 * @property {boolean} [read_tool] The model has the read_attachment tool.
 * @property {"eager" | "on_demand"} [mode]
 * @property {"fail" | "notes"} [on_outage] With "notes", each file becomes a note while the service
 *   is down.
 * @property {"inline" | "linked"} [delivery] The default is "linked". Either way, the returned
 *   parts are complete.
 */

/**
 * @typedef {ExpandOptions & {refs: Ref[]}} ExpandRequest
 * @typedef {Delivery & {id: string, parts: Native[]}} Item
 * @typedef {{tokens: number, bytes: number, by_kind: Partial<Record<Kind, number>>, max_tokens: number, max_bytes: number}} Usage
 * @typedef {{sha256: string, size: number, url: string, pointers: string[], encoding: "base64" | "utf-8", suffix?: string}} LinkedBlob
 */

/**
 * @typedef {object} Expansion
 * @property {Format} format
 * @property {Item[]} items One for each reference, in order.
 * @property {{after_turn: number, messages: Native[]}[]} inserts
 * @property {{turn: number, hash: string}[]} prefixes
 * @property {Usage} usage
 * @property {Notice[]} [warnings]
 * @property {number} [num_ctx] For Ollama: the context size to send as `options.num_ctx`.
 * @property {Native} [request_fields] For Ollama: fields to add to the request.
 * @property {Native} [tool_choice] Makes the model read a new file first.
 */

export const REF_PREFIX = "attachment:";
export const READ_TOOL_NAME = "read_attachment";
