/// One page of keyboard characters: three rows, the first being the longest. More than 32 keys would be too small.
struct Alphabet: Equatable {
    private static let digits = Alphabet("123", ["1234567890", "-_:&@?!'+", "#()=,%*"])
    private static let cyrillic = Alphabet("АБВ", ["йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"])
    private static let kana = [
        Alphabet("あ", ["あいうえおかきくけこ", "さしすせそたちつてと", "なにぬねの゛゜ー"]),
        Alphabet("は", ["はひふへほまみむめも", "やゆよらりるれろわを", "んゃゅょっ゛゜ー"]),
        Alphabet("ア", ["アイウエオカキクケコ", "サシスセソタチツテト", "ナニヌネノ゛゜ー"]),
        Alphabet("ハ", ["ハヒフヘホマミムメモヤ", "ユヨラリルレロワン゛゜", "ァィゥェォャュョッー"]),
    ]
    private static let arabic = [
        Alphabet("أبج", ["ضصثقفغعهخحج", "شسيبلاتنمكة", "ءظطذدزروىأ"]),
        Alphabet("إآؤ", ["١٢٣٤٥٦٧٨٩٠", "إآؤئ", "،؛؟"]),
    ]

    /// The title of the key that selects this alphabet.
    let name: String
    let rows: [String]

    init(_ name: String, _ rows: [String]) {
        self.name = name
        self.rows = rows
    }

    /// Whether Shift changes the letters of the first row.
    var hasCase: Bool { rows[0].contains { $0.uppercaseCharacter != $0 } }

    /// Returns `rows` without the punctuation that `type` has beside the space bar.
    func getRows(for type: KeyboardType) -> [[Character]] {
        let punctuation = type.punctuation.leading + type.punctuation.trailing
        return rows.map { row in Array(row).filter { !punctuation.contains($0) } }
    }

    /// Returns the alphabets that the layout key cycles through. A language without its own gets the English ones.
    static func makeAll(for type: KeyboardType, languageCode: String) -> [Alphabet] {
        let latin = makeLatin(languageCode: languageCode)
        let symbols = Alphabet("#+=", ["[]{}<>\"\\;", "^`|~$€£§"] + [latin.extraLetters])
        let common = [latin.letters, digits, symbols] + latin.accented
        guard type == .text else { return common }
        return switch languageCode {
        case "ja": common + kana
        case "ar": arabic + common
        default: common + [cyrillic]
        }
    }

    /// Returns a language's Latin letters, those on its page of symbols, and any that need a page of their own.
    private static func makeLatin(languageCode: String) -> (
        letters: Alphabet, extraLetters: String, accented: [Alphabet]
    ) {
        let commonLetters = "åäöéñüß"
        return switch languageCode {
        case "de": (Alphabet("ABC", ["qwertzuiopü", "asdfghjklöä", "yxcvbnmß"]), "àáåçèéñ", [])
        case "fr":
            (
                Alphabet("ABC", ["azertyuiop", "qsdfghjklm", "wxcvbné"]), commonLetters,
                [Alphabet("éàç", ["àâæçéèê", "ëîïôœù", "ûüÿ"])]
            )
        case "es":
            (
                Alphabet("ABC", ["qwertyuiop", "asdfghjklñ", "zxcvbnm"]), commonLetters,
                [Alphabet("áéí", ["áéíóú", "üñç", "¿¡"])]
            )
        default: (Alphabet("ABC", ["qwertyuiop", "asdfghjkl", "zxcvbnm"]), commonLetters, [])
        }
    }
}

extension Character {
    /// The upper-case form, or the character itself if that form has several characters, as for ß.
    var uppercaseCharacter: Character { uppercased().count == 1 ? Character(uppercased()) : self }

    /// The character that this key inserts. The two kana voicing marks become combining characters.
    var insertedCharacter: Character { self == "゛" ? "\u{3099}" : self == "゜" ? "\u{309A}" : self }
}
