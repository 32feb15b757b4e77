extension Rasterizer {
    /// Shapes `request` as `text(_:)` does, but balances two lines so that no single word is left on the second.
    package func paragraph(_ request: TextRequest) -> TextBlock {
        // Most text fits on a line, and then one shaping serves every width.
        let line = text(TextRequest(request.text, font: request.font))
        guard line.size.width > request.width + 0.01 else { return line }
        let block = text(request)
        guard block.lineCount == 2, !block.isTruncated else { return block }

        func wrapped(at width: Double) -> TextBlock {
            var narrower = request
            narrower.width = width
            return text(narrower)
        }
        let words = request.text.prefix(300).split(separator: " ").map {
            text(TextRequest(String($0), font: request.font)).size.width
        }
        let narrowest = max(line.size.width * 0.52, (words.max() ?? 0) + 1)
        return stride(from: narrowest, to: request.width, by: line.size.width * 0.06).lazy.map(wrapped).first {
            !$0.isTruncated && $0.lineCount == 2
        } ?? block
    }
}
