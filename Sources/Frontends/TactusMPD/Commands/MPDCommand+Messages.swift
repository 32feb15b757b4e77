extension MPDCommand {
    /// The commands for client-to-client messages.
    static let messages: [MPDCommand] = [
        MPDCommand("subscribe", .listen, 1...1) { session, arguments in
            let channel = try arguments[0].parseChannelName()
            try session.client.callServer { [client = session.client] server in
                guard client.channels.count < MPDLimits.maxSubscriptionCount else {
                    throw MPDError(.alreadyExists, "subscription list is full")
                }
                guard client.channels.insert(channel).inserted else {
                    throw MPDError(.alreadyExists, "already subscribed to this channel")
                }
                server.notifyClients(of: [.subscription])
            }
        },
        MPDCommand("unsubscribe", .listen, 1...1) { session, arguments in
            try session.client.callServer { [client = session.client] server in
                guard client.channels.remove(arguments[0]) != nil else {
                    throw MPDError(.notFound, "not subscribed to this channel")
                }
                server.notifyClients(of: [.subscription])
            }
        },
        MPDCommand("channels", .listen) { session, _ in
            let channels = try session.client.callServer { server in server.clients.flatMap { $0.channels } }
            for channel in Set(channels).sorted() { try session.connection.write("channel", channel) }
        },
        // It requires `.editPlaylists`, since a subscriber may act on a message with more permissions than the sender.
        MPDCommand("sendmessage", .editPlaylists, 2...2) { session, arguments in
            let channel = try arguments[0].parseChannelName()
            try session.client.callServer { server in
                let recipients = server.clients.filter {
                    $0.channels.contains(channel) && $0.unreadMessages.count < MPDLimits.maxUnreadMessageCount
                }
                guard !recipients.isEmpty else { throw MPDError(.notFound, "nobody is subscribed to this channel") }
                for recipient in recipients {
                    recipient.unreadMessages.append((channel, arguments[1]))
                    recipient.notify([.message])
                }
            }
        },
        MPDCommand("readmessages", .listen) { session, _ in
            let messages = try session.client.callServer { [client = session.client] _ in
                defer { client.unreadMessages = [] }
                return client.unreadMessages
            }
            for message in messages {
                try session.connection.write("channel", message.channel)
                try session.connection.write("message", message.text)
            }
        },
    ]
}

extension String {
    fileprivate func parseChannelName() throws(MPDError) -> String {
        guard !isEmpty, utf8.allSatisfy({ MPDTokenizer.isWordByte($0) || "-.:".utf8.contains($0) }) else {
            throw MPDError(.argument, "invalid channel name")
        }
        return self
    }
}
