import TactusDecoding
import Testing

@Suite struct StreamTitleParserTests {
    @Test(arguments: [
        (#"Tern - text="Salt" song_spot="M" MediaBaseId="1" length="00:03:10""#, "Tern - Salt"),
        (#"title="Salt",artist="Tern",url="song_spot="F" TPID="6"""#, "Tern - Salt"),
        (#"artist="Tern" title="Salt, Sea""#, "Tern - Salt, Sea"),
        (#"Tern - text="Say "Salt" Twice" song_spot="M""#, #"Tern - Say "Salt" Twice"#),
        (#"title="A \"B\"",artist="Tern""#, #"Tern - A "B""#),
        (#" - text="Morning Show" song_spot="T""#, "Morning Show"),
        (#"Tern - text="Sal"#, "Tern - Sal"),
        (#"Tern - Salt song_spot="M" TPID="6""#, "Tern - Salt"),
        (#"text="text="Spot Block End" amgTrackId="9"" length="00:00:00""#, ""),
        (#"adContext="aHR0cDov""#, ""),
        ("Salt~Tern~~2022~~200~2022-10-14T10:00:00~2022-10-14T10:00:03~Harbour", "Tern - Salt"),
        (#"Tern - E="mc2""#, #"Tern - E="mc2""#),
        (#"Tern - Salt (12" Mix) ~Live~"#, #"Tern - Salt (12" Mix) ~Live~"#),
    ])
    func automationFieldsAreRemoved(title: String, expected: String) {
        #expect(StreamTitleParser.makeDisplayTitle(title) == expected)
    }

    @Test(
        arguments: [
            ("StreamTitle='Rockin'; Rollin'';StreamUrl='';", "Rockin'; Rollin'"), ("StreamTitle='Salt'", "Salt"),
            ("StreamUrl='x';streamtitle='Salt';", "Salt"), (#"StreamTitle="Salt";"#, "Salt"),
            (#"StreamTitle='It\'s';adw_ad='true';"#, "It's"), ("StreamTitle='';", ""), ("StreamTitle='Sal", "Sal"),
            ("StreamUrl='x';", nil),
        ] as [(String, String?)])
    func theTitleIsFoundInAnICYBlock(block: String, expected: String?) {
        #expect(StreamTitleParser.parseICYBlock(Array(block.utf8)) == expected)
    }
}
