"""The things that a person has only one of at a time, and what each is called in both languages."""

from memory.core.language.patterns import any_of, rule

_ATTRIBUTES = {
    "name": "name, 이름, 성함",
    "nickname": "nickname, 별명, 닉네임",
    "home": "home, city, 집, 사는 곳, 거주지",
    "hometown": "hometown, 고향",
    "address": "address, 주소",
    "job": "job, job title, title, role, occupation, profession, position, 직업, 직무, 직책",
    "employer": "employer, company, workplace, 회사, 직장",
    "manager": "manager, boss, supervisor, team lead, 매니저, 상사, 팀장님?",
    "age": "age, 나이",
    "birthday": "birthday, bday, 생일",
    "phone number": "(?:phone |mobile |cell )?number, (?:전화|핸드폰|휴대폰|폰) 번호, 번호, 연락처",
    "email": "e-?mail, e-?mail address, 이메일, 메일, 이?메일 주소",
    "phone": "phone, 폰, 핸드폰, 휴대폰",
    "laptop": "laptop, 노트북",
    "car": "car, 차, 자동차",
    "budget": "budget, 예산",
    "deadline": "deadline, due date, 마감일?, 기한, 데드라인",
    "launch date": "launch date, release date, 출시일",
    "rent": "rent, 월세",
    "salary": "salary, 연봉",
    "time zone": "time ?zone, 시간대",
    "blood type": "blood type, 혈액형",
    "shoe size": "shoe size, 신발 사이즈",
    "height": "height, 키",
    "weight": "weight, 몸무게",
    "major": "major, 전공",
    "office": "office, 사무실",
    "doctor": "doctor, gp, 주치의",
    "dentist": "dentist",
    "landlord": "landlord, 집주인",
    "bank": "bank, 주거래 은행",
    "gym": "gym, 헬스장",
    "editor": "editor, ide, 에디터",
    "database": "database, db, 데이터베이스",
    "username": "username, 아이디",
}
# Words that qualify an attribute, or name a category of favourite.
_GLOSSARY = {
    "강아지": "dog",
    "개": "dog",
    "고양이": "cat",
    "아내": "wife",
    "남편": "husband",
    "팀": "team",
    "프로젝트": "project",
    "회사": "work",
    "색": "colour",
    "색깔": "colour",
    "color": "colour",
    "음식": "food",
    "영화": "movie",
    "film": "movie",
    "책": "book",
    "노래": "song",
    "가수": "singer",
    "계절": "season",
    "운동": "sport",
    "과일": "fruit",
    "동물": "animal",
    "음료": "drink",
    "게임": "game",
    "커피": "coffee",
    "재즈": "jazz",
    "음악": "music",
    "고기": "meat",
    "축구": "football",
    "등산": "hiking",
}
_RULES = [(rule(any_of(names)), key) for key, names in _ATTRIBUTES.items()]

ATTRIBUTE = any_of(", ".join(_ATTRIBUTES.values()))
NUMERIC = frozenset({"age", "phone number", "budget", "rent", "salary", "shoe size", "height", "weight"})
PLACES = frozenset({"home", "hometown", "office", "gym"})
DATES = frozenset({"birthday", "deadline", "launch date"})


def attribute_key(name: str, qualifier: str | None = None) -> str:
    """The key for a match of `ATTRIBUTE`. "My dog's name" is another attribute than "my name"."""
    key = next(key for names, key in _RULES if names.fullmatch(name))
    if not qualifier or qualifier in ("new", "current", "full", "새", "현재", "집"):
        return key
    owner = in_english(qualifier.removesuffix("'s"))
    return f"{owner} {key}"


def in_english(word: str) -> str:
    return _GLOSSARY.get(word, word)
